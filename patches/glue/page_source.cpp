// SPDX-License-Identifier: Apache-2.0

#include "page_source.h"

#include <allheaders.h>

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <unordered_set>

namespace tessocl::glue {
namespace {

// Returns false unless there are `size` bytes at `position`.
using ReadBytes = std::function<bool(uint64_t position, size_t size, char* bytes)>;

// Leptonica tells where a page is only after decoding the one before it, so this follows the chain
// of directories itself. Leptonica's name for the first is 0.
std::vector<size_t> TiffOffsets(const ReadBytes& read) {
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

  std::vector<size_t> offsets;
  std::unordered_set<uint64_t> seen;
  uint64_t offset = number(link_size, link_size);
  while (offset != 0 && seen.insert(offset).second) {
    offsets.push_back(offsets.empty() ? 0 : offset);
    offset = number(offset + count_size + number(offset, count_size) * entry_size, link_size);
  }
  return offsets;
}

}  // namespace

PageSource::PageSource(const std::vector<std::string>& lines) : lines_(&lines) {}

PageSource::PageSource(const unsigned char* tiff_data, size_t size, const char* filename)
    : tiff_data_(tiff_data), tiff_size_(size), tiff_name_(filename) {
  if (tiff_data != nullptr) {
    offsets_ = TiffOffsets([&](uint64_t position, size_t count, char* bytes) {
      const bool inside = position <= size && count <= size - position;
      if (inside) {
        std::memcpy(bytes, tiff_data + position, count);
      }
      return inside;
    });
  } else if (IsRegularFile(filename)) {
    std::ifstream file(filename, std::ios::binary);
    offsets_ = TiffOffsets([&](uint64_t position, size_t count, char* bytes) {
      return file.seekg(static_cast<std::streamoff>(position)).read(bytes, count).good();
    });
  }
}

PagePlace PageSource::Place(size_t index) const {
  if (lines_ == nullptr) {
    return {tiff_name_, offsets_[index]};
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
  return tiff_data_ != nullptr ? pixReadMemFromMultipageTiff(tiff_data_, tiff_size_, &place->offset)
                               : pixReadFromMultipageTiff(place->filename.c_str(), &place->offset);
}

bool IsRegularFile(const std::string& path) {
  try {
    return std::filesystem::is_regular_file(path);
  } catch (const std::filesystem::filesystem_error&) {
    return false;
  }
}

}  // namespace tessocl::glue
