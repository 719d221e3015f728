// SPDX-License-Identifier: Apache-2.0
//
// Turns the pages of a PDF into image files, on several cores.

#ifndef TESSOCL_TOOL_BATCH_PAGE_IMAGES_H_
#define TESSOCL_TOOL_BATCH_PAGE_IMAGES_H_

#include <string>
#include <vector>

#include "tool/batch/pdf_pages.h"
#include "tool/batch/workspace.h"

namespace tessocl::batch {

// Returns their paths, in the pages' order. Each states its resolution. Throws BadFile.
std::vector<std::string> MakePageImages(Poppler& poppler, const std::vector<PdfPage>& pages,
                                        const Folder& folder, size_t cores);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_PAGE_IMAGES_H_
