// SPDX-License-Identifier: Apache-2.0
//
// Finds the pages that show one upright JPEG and nothing else. Such a page is read from the JPEG
// itself, which is quicker than drawing it and loses nothing.
//
// Only pdftops tells all that is on a page without decoding the image. Any line of its PostScript
// that is not known to be harmless makes the page be drawn.

#ifndef TESSOCL_TOOL_BATCH_BARE_SCANS_H_
#define TESSOCL_TOOL_BATCH_BARE_SCANS_H_

#include <vector>

#include "tool/batch/pdf_pages.h"

namespace tessocl::batch {

// An answer for each page of the range, all of which must have `one_jpeg`.
std::vector<bool> FindBareScans(Poppler& poppler, const std::vector<PdfPage>& pages,
                                PageRange range);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_BARE_SCANS_H_
