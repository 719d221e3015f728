// SPDX-License-Identifier: Apache-2.0
//
// The pages of a TIFF. This file alone knows that format, for two reasons.
//
// Leptonica tells where the next page is only once it has decoded this one, so the chain of
// directories is walked here. And to reach any page, libtiff 4.5 first walks the whole chain, which
// makes a page's time and memory follow the length of the document. So it gets a view of the file
// in which the chain stops after the first directory. On anything unusual, Leptonica reads the file
// itself.

#include <allheaders.h>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <array>
#include <cstring>
#include <unordered_set>

#include "base/pix_ptr.h"
#include "base/system.h"
#include "pages/image_size.h"
#include "pages/page_log.h"
#include "pages/page_source.h"

namespace tessocl::glue {
namespace {

class Directories {
 public:
  Directories(const unsigned char* data, size_t size, const std::string& filename)
      : file_(data, size, filename),
        big_endian_(file_.Number(0, 1, true) == 'M'),
        link_size_(Number(2, 2) == 43 ? 8 : 4),
        count_size_(link_size_ == 8 ? 8 : 2) {}

  size_t link_size() const { return link_size_; }
  uint64_t First() { return Number(link_size_, link_size_); }
  // Where a directory names the next.
  uint64_t LinkOf(uint64_t directory) { return Entry(directory, Number(directory, count_size_)); }
  uint64_t After(uint64_t directory) { return Number(LinkOf(directory), link_size_); }

  uint64_t Pixels(uint64_t directory) {
    constexpr uint64_t kWidthTag = 256;
    constexpr uint64_t kMostEntries = 4096;  // libtiff's own limit.
    const uint64_t entries = std::min(Number(directory, count_size_), kMostEntries);
    std::array<uint32_t, 2> sides{};
    for (uint64_t i = 0; i < entries && (sides[0] == 0 || sides[1] == 0); ++i) {
      const uint64_t entry = Entry(directory, i);
      if (const uint64_t side = Number(entry, 2) - kWidthTag; side < sides.size()) {
        const uint64_t type = Number(entry + 2, 2);  // SHORT is 3, and LONG 4.
        sides[side] = Number(entry + 4 + link_size_, type == 3 ? 2 : type == 4 ? 4 : link_size_);
      }
    }
    return uint64_t{sides[0]} * sides[1];
  }

 private:
  uint64_t Number(uint64_t position, size_t size) {
    return file_.Number(position, size, big_endian_);
  }
  uint64_t Entry(uint64_t directory, uint64_t index) const {
    return directory + count_size_ + index * (4 + 2 * link_size_);
  }

  HeaderReader file_;
  bool big_endian_;
  size_t link_size_;
  size_t count_size_;
};

// Reads from a private view of the file in which `count` bytes at `position` are 0.
PixPtr ReadWithout([[maybe_unused]] uint64_t position, [[maybe_unused]] size_t count,
                   [[maybe_unused]] PagePlace* place) {
  PixPtr pix;
#ifndef _WIN32
  const int file = open(place->filename.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) {
    return pix;
  }
  const off_t end = lseek(file, 0, SEEK_END);
  const auto size = static_cast<size_t>(end);
  const bool fits =
      end > 0 && static_cast<off_t>(size) == end && position < size && count <= size - position;
  void* const view = fits ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
  close(file);
  if (view == MAP_FAILED) {
    return pix;
  }
  auto* const bytes = static_cast<unsigned char*>(view);
  // Only this part is made writable, since the system sets memory aside for all that is.
  const size_t before = position % static_cast<size_t>(sysconf(_SC_PAGESIZE));
  if (mprotect(bytes + position - before, before + count, PROT_READ | PROT_WRITE) == 0) {
    std::memset(bytes + position, 0, count);
    pix.reset(ReadTiffPageInMemory(bytes, size, &place->offset));
  }
  munmap(view, size);
#endif
  return pix;
}

class Tiff : public PageSource {
 public:
  Tiff(const unsigned char* data, size_t size, const char* filename)
      : data_(data), size_(size), filename_(filename) {
    if (data == nullptr && !IsRegularFile(filename)) {
      return;
    }
    Directories directories(data, size, filename);
    uint64_t offset = directories.First();
    first_link_ = directories.LinkOf(offset);
    link_size_ = directories.link_size();
    for (std::unordered_set<uint64_t> seen; offset != 0 && seen.insert(offset).second;) {
      offsets_.push_back(offsets_.empty() ? 0 : offset);  // Leptonica's name for the first is 0.
      offset = directories.After(offset);
    }
    chain_ends_ = offset == 0;
  }

  size_t size() const override { return offsets_.size(); }
  PagePlace Place(size_t index) const override { return {filename_, offsets_[index]}; }

  std::optional<FileStamp> Stamp(const PagePlace& /*place*/) const override {
    return data_ != nullptr ? FileStamp() : StampOf(filename_);
  }

  uint64_t Pixels(const PagePlace& place) const override {
    Directories directories(data_, size_, filename_);
    return directories.Pixels(place.offset != 0 ? place.offset : directories.First());
  }

  Pix* Read(PagePlace* place) const override {
    if (data_ != nullptr) {
      return ReadTiffPageInMemory(data_, size_, &place->offset);
    }
    // Only the command sees whether Leptonica has anything to say, which it must say of the file.
    if (InCommand() && place->offset != 0 && chain_ends_) {
      PageLog messages;
      const PageLog::Recording recording(&messages);
      PagePlace next = *place;
      if (PixPtr pix = ReadWithout(first_link_, link_size_, &next); pix && messages.bytes() == 0) {
        *place = next;
        return pix.release();
      }
    }
    return ReadTiffPage(filename_.c_str(), &place->offset);
  }

 private:
  const unsigned char* data_;
  size_t size_;
  std::string filename_;
  std::vector<size_t> offsets_;
  uint64_t first_link_ = 0;
  size_t link_size_ = 0;
  bool chain_ends_ = false;  // Otherwise it runs in a circle.
};

}  // namespace

std::unique_ptr<PageSource> TiffPages(const unsigned char* data, size_t size,
                                      const char* filename) {
  return std::make_unique<Tiff>(data, size, filename);
}

}  // namespace tessocl::glue
