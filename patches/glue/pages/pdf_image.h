// SPDX-License-Identifier: Apache-2.0
//
// Fetches the page's image for a searchable PDF, if a spare thread has compressed it while the page
// was being read. PdfImageScope in page_hooks.h starts that work.

#ifndef TESSOCL_GLUE_PAGES_PDF_IMAGE_H_
#define TESSOCL_GLUE_PAGES_PDF_IMAGE_H_

#include "pages/page_hooks.h"

namespace tessocl::glue {

// Waits for it. Null unless it is what Leptonica would make of these: with pixGenerateCIData if
// `filename` is null, and else with l_generateCIDataForPdf.
L_Compressed_Data* TakeCompressedImage(const char* filename, Pix* image, int quality);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGES_PDF_IMAGE_H_
