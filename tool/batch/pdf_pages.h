// SPDX-License-Identifier: Apache-2.0
//
// The pages of a PDF, and at which resolution and depth each is read.

#ifndef TESSOCL_TOOL_BATCH_PDF_PAGES_H_
#define TESSOCL_TOOL_BATCH_PDF_PAGES_H_

#include <vector>

#include "tool/batch/poppler.h"

namespace tessocl::batch {

struct PdfPage {
  enum class Tones { kBilevel, kGrey, kColour };

  // In points, before the page is turned.
  double width = 0;
  double height = 0;
  bool turned = false;

  double resolution = 300;
  Tones tones = Tones::kColour;
  // Its only image is a JPEG in grey or RGB, with square pixels.
  bool one_jpeg = false;
};

// Gives the sizes alone, which is quick. Both throw BadFile.
std::vector<PdfPage> ListPages(Poppler& poppler);
void FindScans(Poppler& poppler, std::vector<PdfPage>& pages);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_PDF_PAGES_H_
