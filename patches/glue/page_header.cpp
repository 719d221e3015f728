// SPDX-License-Identifier: Apache-2.0

#include "page_header.h"

#include <allheaders.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <unordered_set>
#include <utility>

namespace tessocl::glue {

struct ImageHeaders::TiffLayout {
  bool big_endian;
  size_t link;  // These three are sizes.
  size_t count;
  size_t entry;
};

ImageHeaders::ImageHeaders(const unsigned char* data, size_t size, std::string filename)
    : data_(data), size_(size), filename_(std::move(filename)) {
  if (data == nullptr) {
    file_.open(filename_, std::ios::binary);
  }
}

bool ImageHeaders::Read(uint64_t position, size_t count, unsigned char* bytes) {
  if (data_ == nullptr) {
    file_.seekg(static_cast<std::streamoff>(position));
    return file_.read(reinterpret_cast<char*>(bytes), static_cast<std::streamsize>(count)).good();
  }
  const bool inside = position <= size_ && count <= size_ - position;
  if (inside) {
    std::copy_n(data_ + position, count, bytes);
  }
  return inside;
}

uint64_t ImageHeaders::Number(uint64_t position, size_t size, bool big_endian) {
  std::array<unsigned char, sizeof(uint64_t)> bytes{};
  uint64_t value = 0;
  if (Read(position, size, bytes.data())) {
    for (size_t i = 0; i < size; ++i) {
      value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    }
  }
  return value;
}

ImageHeaders::TiffLayout ImageHeaders::Layout() {
  const bool big_endian = Number(0, 1, true) == 'M';
  const bool big_tiff = Number(2, 2, big_endian) == 43;
  return big_tiff ? TiffLayout{big_endian, 8, 8, 20} : TiffLayout{big_endian, 4, 2, 12};
}

TiffChain ImageHeaders::FollowTiffChain() {
  const TiffLayout tiff = Layout();
  const auto link_of = [&](uint64_t directory) {
    return directory + tiff.count + Number(directory, tiff.count, tiff.big_endian) * tiff.entry;
  };
  uint64_t offset = Number(tiff.link, tiff.link, tiff.big_endian);
  TiffChain chain{{}, link_of(offset), tiff.link, false};
  std::unordered_set<uint64_t> seen;
  while (offset != 0 && seen.insert(offset).second) {
    chain.offsets.push_back(chain.offsets.empty() ? 0 : offset);
    offset = Number(link_of(offset), tiff.link, tiff.big_endian);
  }
  chain.ends = offset == 0;
  return chain;
}

uint64_t ImageHeaders::TiffPixels(uint64_t directory) {
  constexpr uint64_t kWidthTag = 256;
  constexpr uint64_t kMostEntries = 4096;  // libtiff's own limit.
  const TiffLayout tiff = Layout();
  const auto number = [&](uint64_t at, size_t size) { return Number(at, size, tiff.big_endian); };
  directory = directory != 0 ? directory : number(tiff.link, tiff.link);
  const uint64_t entries = std::min(number(directory, tiff.count), kMostEntries);
  std::array<uint32_t, 2> sides{};
  for (uint64_t i = 0; i < entries && (sides[0] == 0 || sides[1] == 0); ++i) {
    const uint64_t entry = directory + tiff.count + i * tiff.entry;
    if (const uint64_t side = number(entry, 2) - kWidthTag; side < sides.size()) {
      const uint64_t type = number(entry + 2, 2);  // SHORT is 3, and LONG 4.
      sides[side] = number(entry + 4 + tiff.link, type == 3 ? 2 : type == 4 ? 4 : tiff.link);
    }
  }
  return uint64_t{sides[0]} * sides[1];
}

uint64_t ImageHeaders::JpegPixels() {
  for (uint64_t at = 2; Number(at, 1, true) == 0xff;) {
    const uint64_t marker = Number(at + 1, 1, true);
    // Three markers in the range of a frame's start mean something else.
    if (marker >> 4 == 0xc && marker != 0xc4 && marker != 0xc8 && marker != 0xcc) {
      return Number(at + 5, 2, true) * Number(at + 7, 2, true);
    }
    at += marker == 0xff ? 1 : 2 + Number(at + 2, 2, true);
  }
  return 0;
}

uint64_t ImageHeaders::Pixels(uint64_t directory) {
  std::array<unsigned char, 12> start{};
  l_int32 format = IFF_UNKNOWN;
  if (!Read(0, start.size(), start.data()) || findFileFormatBuffer(start.data(), &format) != 0) {
    return 0;
  }
  const auto signed_side = [&](uint64_t at) -> uint64_t {
    return std::llabs(static_cast<int32_t>(Number(at, 4, false)));
  };
  switch (format) {
    case IFF_TIFF:
      return TiffPixels(directory);
    case IFF_JFIF_JPEG:
      return JpegPixels();
    case IFF_PNG:
      return Number(16, 4, true) * Number(20, 4, true);
    case IFF_GIF:
      return Number(6, 2, false) * Number(8, 2, false);
    case IFF_BMP:
      return signed_side(18) * signed_side(22);
    default: {
      file_.close();
      l_int32 width = 0;
      l_int32 height = 0;
      pixReadHeader(filename_.c_str(), nullptr, &width, &height, nullptr, nullptr, nullptr);
      return static_cast<uint64_t>(width) * static_cast<uint64_t>(height);
    }
  }
}

}  // namespace tessocl::glue
