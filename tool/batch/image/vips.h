// SPDX-License-Identifier: Apache-2.0
//
// Runs libvips's programs on what Leptonica cannot decode. Debian's libvips links code under the
// GPL, so it is not linked.

#ifndef TESSOCL_TOOL_BATCH_IMAGE_VIPS_H_
#define TESSOCL_TOOL_BATCH_IMAGE_VIPS_H_

#include <string>
#include <vector>

#include "image/pix.h"
#include "tool/batch/document.h"
#include "tool/batch/image/header.h"

namespace tessocl::batch {

// Both throw BadFile.
std::vector<PageHeader> ReadHeifHeaders(const std::string& path, const Surroundings& surroundings);

// The image as it is stored, with 8 bits a sample.
PixPtr DecodeWithVips(const std::string& path, ImageFormat format, const PageHeader& header,
                      size_t page, const Surroundings& surroundings);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_IMAGE_VIPS_H_
