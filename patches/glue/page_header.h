// SPDX-License-Identifier: Apache-2.0
//
// What an image file's headers say: how many pixels a page has, and where a TIFF's pages are.
//
// Leptonica's readers of headers will not do. They decode a whole BMP or GIF, let libjpeg print its
// warnings one more time, and find a TIFF's page by reading all those before it.

#ifndef TESSOCL_GLUE_PAGE_HEADER_H_
#define TESSOCL_GLUE_PAGE_HEADER_H_

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

namespace tessocl::glue {

// A TIFF's directories. Leptonica's name for the first is 0.
struct TiffChain {
  std::vector<size_t> offsets;
  uint64_t first_link = 0;  // Where the first names the second.
  size_t link_size = 0;
  bool ends = false;  // Otherwise it runs in a circle.
};

class ImageHeaders {
 public:
  // If `data` is null, it reads the file.
  ImageHeaders(const unsigned char* data, size_t size, std::string filename);

  TiffChain FollowTiffChain();
  // `directory` is a TIFF's. 0 if the file is no image.
  uint64_t Pixels(uint64_t directory);

 private:
  struct TiffLayout;

  // False unless there are that many bytes.
  bool Read(uint64_t position, size_t count, unsigned char* bytes);
  // 0 beyond the end.
  uint64_t Number(uint64_t position, size_t size, bool big_endian);
  TiffLayout Layout();
  uint64_t TiffPixels(uint64_t directory);
  uint64_t JpegPixels();

  const unsigned char* data_;
  size_t size_;
  std::string filename_;
  std::ifstream file_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGE_HEADER_H_
