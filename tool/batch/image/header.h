// SPDX-License-Identifier: Apache-2.0
//
// Reads an image file's format, and each page's size, resolution and orientation, without decoding
// any pixels.

#ifndef TESSOCL_TOOL_BATCH_IMAGE_HEADER_H_
#define TESSOCL_TOOL_BATCH_IMAGE_HEADER_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tool/base/files.h"

namespace tessocl::batch {

enum class ImageFormat {
  kUnknown,
  kBmp,
  kGif,
  kHeif,
  kJpeg,
  kJpeg2000,
  kPng,
  kPnm,
  kSpix,
  kTiff,
  kWebp
};

struct PageHeader {
  uint32_t width = 0;
  uint32_t height = 0;
  // Pixels an inch as the file stores them, or 0.
  double across = 0;
  double down = 0;
  bool resolution_in_exif = false;
  int orientation = 1;  // As in EXIF and TIFF.
  // It may have transparent pixels, which Tesseract would ignore.
  bool alpha = false;
  bool needs_vips = false;
  // Which of the file's images it is, and in a TIFF where its directory lies.
  uint32_t index = 0;
  uint64_t offset = 0;
};

ImageFormat FormatOf(std::string_view head);

// Not for HEIF, which only vips can read. Throws BadFile.
std::vector<PageHeader> ReadHeaders(const std::string& path, ImageFormat format);

// `exif` starts with its TIFF header, or with JPEG's prefix to that.
void ApplyExif(std::string_view exif, PageHeader& header);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_IMAGE_HEADER_H_
