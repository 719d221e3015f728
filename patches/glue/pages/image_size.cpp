// SPDX-License-Identifier: Apache-2.0

#include "pages/image_size.h"

#include <allheaders.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace tessocl::glue {
namespace {

uint64_t JpegPixels(HeaderReader& file) {
  for (uint64_t at = 2; file.Number(at, 1, true) == 0xff;) {
    const uint64_t marker = file.Number(at + 1, 1, true);
    // Three markers in the range of a frame's start mean something else.
    if (marker >> 4 == 0xc && marker != 0xc4 && marker != 0xc8 && marker != 0xcc) {
      return file.Number(at + 5, 2, true) * file.Number(at + 7, 2, true);
    }
    at += marker == 0xff ? 1 : 2 + file.Number(at + 2, 2, true);
  }
  return 0;
}

}  // namespace

HeaderReader::HeaderReader(const unsigned char* data, size_t size, const std::string& filename)
    : data_(data), size_(size) {
  if (data == nullptr) {
    file_.open(filename, std::ios::binary);
  }
}

bool HeaderReader::Read(uint64_t position, size_t count, unsigned char* bytes) {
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

uint64_t HeaderReader::Number(uint64_t position, size_t size, bool big_endian) {
  std::array<unsigned char, sizeof(uint64_t)> bytes{};
  uint64_t value = 0;
  if (Read(position, size, bytes.data())) {
    for (size_t i = 0; i < size; ++i) {
      value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    }
  }
  return value;
}

uint64_t PixelsIn(const std::string& filename) {
  HeaderReader file(nullptr, 0, filename);
  std::array<unsigned char, 12> start{};
  l_int32 format = IFF_UNKNOWN;
  if (!file.Read(0, start.size(), start.data()) ||
      findFileFormatBuffer(start.data(), &format) != 0) {
    return 0;
  }
  const auto signed_side = [&](uint64_t at) -> uint64_t {
    return std::llabs(static_cast<int32_t>(file.Number(at, 4, false)));
  };
  switch (format) {
    case IFF_JFIF_JPEG:
      return JpegPixels(file);
    case IFF_PNG:
      return file.Number(16, 4, true) * file.Number(20, 4, true);
    case IFF_GIF:
      return file.Number(6, 2, false) * file.Number(8, 2, false);
    case IFF_BMP:
      return signed_side(18) * signed_side(22);
    default: {
      l_int32 width = 0;
      l_int32 height = 0;
      pixReadHeader(filename.c_str(), nullptr, &width, &height, nullptr, nullptr, nullptr);
      return static_cast<uint64_t>(width) * static_cast<uint64_t>(height);
    }
  }
}

}  // namespace tessocl::glue
