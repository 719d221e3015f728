// SPDX-License-Identifier: Apache-2.0
//
// Checks the images within a PDF for damage, and extracts those that Tesseract can read as they
// are. The check is needed because Poppler draws what it can of a damaged image, and often says
// nothing.

#ifndef TESSOCL_TOOL_BATCH_PDF_IMAGES_H_
#define TESSOCL_TOOL_BATCH_PDF_IMAGES_H_

#include <optional>

#include "tool/batch/document.h"
#include "tool/batch/pdf/objects.h"

namespace tessocl::batch {

// Both take an image of an Excerpt, and throw BadFile.

// Decodes it. A large progressive JPEG is replaced by the same in one scan, since Poppler would
// leave it out if memory ran short.
void CheckImage(Object image, size_t page, const Folder& temporary);

// The image as a file that Tesseract reads, without compressing it again. Nothing if its coding or
// its colours need Poppler.
std::optional<PageImage> Extract(const Object& image, int resolution, size_t page,
                                 const Folder& temporary);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_PDF_IMAGES_H_
