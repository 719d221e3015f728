// SPDX-License-Identifier: Apache-2.0
//
// Reads from an image file's header how many pixels it has, so that a page's memory can be reserved
// before the page is decoded.
//
// Leptonica's readers of headers will not do for every format. They decode a whole BMP or GIF, and
// let libjpeg print its warnings one more time.

#ifndef TESSOCL_GLUE_PAGES_IMAGE_SIZE_H_
#define TESSOCL_GLUE_PAGES_IMAGE_SIZE_H_

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <string>

namespace tessocl::glue {

class HeaderReader {
 public:
  // If `data` is null, it reads the file.
  HeaderReader(const unsigned char* data, size_t size, const std::string& filename);

  // False unless there are that many bytes.
  bool Read(uint64_t position, size_t count, unsigned char* bytes);
  // 0 beyond the end.
  uint64_t Number(uint64_t position, size_t size, bool big_endian);

 private:
  const unsigned char* data_;
  size_t size_;
  std::ifstream file_;
};

// Of a TIFF's first page. 0 if the file is no image.
uint64_t PixelsIn(const std::string& filename);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGES_IMAGE_SIZE_H_
