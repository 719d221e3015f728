// SPDX-License-Identifier: Apache-2.0
//
// Reads the header of JPEG data and checks the data for damage, with libjpeg. Only that library's
// warnings tell a truncated image from a whole one.

#ifndef TESSOCL_TOOL_BATCH_IMAGE_JPEG_H_
#define TESSOCL_TOOL_BATCH_IMAGE_JPEG_H_

#include <string>
#include <string_view>

#include "tool/batch/image/header.h"

namespace tessocl::batch {

// Throws BadFile.
PageHeader ReadJpegHeader(const File& file);

struct JpegCheck {
  std::string damage;      // Empty if a viewer shows all of it.
  bool irregular = false;  // Leptonica would refuse it all the same.
};

// Decodes the data. If it is progressive and `sequential` is given, that gets the same image in
// one scan, which takes far less memory to decode.
JpegCheck CheckJpeg(std::string_view data, std::string* sequential = nullptr);

// The same data with that resolution, if it is grey or YCbCr and has that size. Else nothing.
// Leptonica could only state a resolution by compressing again.
std::string WithResolution(std::string_view data, uint32_t width, uint32_t height, int resolution);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_IMAGE_JPEG_H_
