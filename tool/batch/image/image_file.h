// SPDX-License-Identifier: Apache-2.0
//
// Opens an image file as a Document. Tesseract gets the file itself wherever it would read that
// correctly, so that the outputs are those of stock Tesseract. Any other page, such as one with
// transparent parts or an EXIF orientation, is first decoded and corrected here.

#ifndef TESSOCL_TOOL_BATCH_IMAGE_IMAGE_FILE_H_
#define TESSOCL_TOOL_BATCH_IMAGE_IMAGE_FILE_H_

#include <memory>
#include <string>
#include <string_view>

#include "tool/batch/document.h"

namespace tessocl::batch {

// Null if the file's `head` is no image's.
std::unique_ptr<Document> OpenImageFile(const std::string& path, std::string_view head,
                                        const Surroundings& surroundings);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_IMAGE_IMAGE_FILE_H_
