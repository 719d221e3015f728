// SPDX-License-Identifier: Apache-2.0

#include "page_source.h"

#include <allheaders.h>

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <unordered_set>

#include "loader.h"
#include "page_log.h"
#include "page_system.h"

namespace tessocl::glue {
namespace {

// Returns false unless there are `size` bytes at `position`.
using ReadBytes = std::function<bool(uint64_t position, size_t size, char* bytes)>;

// Leptonica tells where a page is only after decoding the one before it, so this follows the chain
// of directories itself. Leptonica's name for the first is 0.
TiffChain FollowChain(const ReadBytes& read) {
  char order = 0;
  read(0, 1, &order);
  const auto number = [&](uint64_t position, size_t size) {
    char bytes[sizeof(uint64_t)];
    uint64_t value = 0;
    if (read(position, size, bytes)) {
      for (size_t i = 0; i < size; ++i) {
        value = value << 8 | static_cast<unsigned char>(bytes[order == 'M' ? i : size - 1 - i]);
      }
    }
    return value;
  };
  const bool big_tiff = number(2, 2) == 43;
  const size_t link_size = big_tiff ? 8 : 4;
  const size_t count_size = big_tiff ? 8 : 2;
  const size_t entry_size = big_tiff ? 20 : 12;
  const auto link_of = [&](uint64_t directory) {
    return directory + count_size + number(directory, count_size) * entry_size;
  };

  uint64_t offset = number(link_size, link_size);
  TiffChain chain{{}, link_of(offset), link_size, false};
  std::unordered_set<uint64_t> seen;
  while (offset != 0 && seen.insert(offset).second) {
    chain.offsets.push_back(chain.offsets.empty() ? 0 : offset);
    offset = number(link_of(offset), link_size);
  }
  chain.ends = offset == 0;
  return chain;
}

// To reach any page, libtiff 4.5 first walks the whole chain, so each page's time and resident
// memory would follow the document. Here it gets a view in which the chain stops at once. Returns
// null if Leptonica has anything to say, since it would say it otherwise of the file itself.
Pix* ReadQuickly(const TiffChain& chain, PagePlace* place) {
  FileView view(place->filename);
  if (!view.Blank(chain.first_link, chain.link_size)) {
    return nullptr;
  }
  PageLog messages;
  const PageLog::Recording recording(&messages);
  size_t offset = place->offset;
  Pix* pix = pixReadMemFromMultipageTiff(view.data(), view.size(), &offset);
  if (pix == nullptr || messages.bytes() > 0) {
    pixDestroy(&pix);
    return nullptr;
  }
  place->offset = offset;
  return pix;
}

}  // namespace

PageSource::PageSource(const std::vector<std::string>& lines) : lines_(&lines) {}

PageSource::PageSource(const unsigned char* tiff_data, size_t size, const char* filename)
    : tiff_data_(tiff_data), tiff_size_(size), tiff_name_(filename) {
  if (tiff_data != nullptr) {
    chain_ = FollowChain([&](uint64_t position, size_t count, char* bytes) {
      const bool inside = position <= size && count <= size - position;
      if (inside) {
        std::memcpy(bytes, tiff_data + position, count);
      }
      return inside;
    });
  } else if (IsRegularFile(filename)) {
    std::ifstream file(filename, std::ios::binary);
    chain_ = FollowChain([&](uint64_t position, size_t count, char* bytes) {
      return file.seekg(static_cast<std::streamoff>(position)).read(bytes, count).good();
    });
  }
}

PagePlace PageSource::Place(size_t index) const {
  if (lines_ == nullptr) {
    return {tiff_name_, chain_.offsets[index]};
  }
  const std::string& line = (*lines_)[index];
  return {line.substr(0, line.find_last_not_of('\r') + 1)};
}

bool PageSource::CanReadEarly(const PagePlace& place) const {
  return lines_ == nullptr || IsRegularFile(place.filename);
}

Pix* PageSource::Read(PagePlace* place) const {
  if (lines_ != nullptr) {
    return pixRead(place->filename.c_str());
  }
  if (tiff_data_ != nullptr) {
    return pixReadMemFromMultipageTiff(tiff_data_, tiff_size_, &place->offset);
  }
  if (InCommand() && place->offset != 0 && chain_.ends) {
    if (Pix* const pix = ReadQuickly(chain_, place)) {
      return pix;
    }
  }
  return pixReadFromMultipageTiff(place->filename.c_str(), &place->offset);
}

bool IsRegularFile(const std::string& path) {
  try {
    return std::filesystem::is_regular_file(path);
  } catch (const std::filesystem::filesystem_error&) {
    return false;
  }
}

}  // namespace tessocl::glue
