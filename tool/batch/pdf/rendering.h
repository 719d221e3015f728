// SPDX-License-Identifier: Apache-2.0
//
// Decides how a page of a PDF becomes an image for Tesseract: at what resolution, whether in
// colour, and whether the page is just one image that can be taken as it is.

#ifndef TESSOCL_TOOL_BATCH_PDF_RENDERING_H_
#define TESSOCL_TOOL_BATCH_PDF_RENDERING_H_

#include <tuple>

#include "tool/batch/pdf/drawing.h"

namespace tessocl::batch {

struct Rendering {
  enum class Tones { kBilevel, kGrey, kColour };

  double resolution = 300;  // Pixels an inch.
  double unit = 1;          // The page's.
  Tones tones = Tones::kGrey;
  bool typed = false;  // It may have text of its own.
  // It is one upright image that fills the page, and nothing else shows.
  bool bare = false;
  bool scan = false;  // Images cover at least half of it.

  // Whether one call of Poppler can render both.
  bool GoesWith(const Rendering& other) const {
    return std::tie(resolution, unit, tones, typed, bare) ==
           std::tie(other.resolution, other.unit, other.tones, other.typed, other.bare);
  }
};

// Throws BadFile if the page or one of its images is too large.
Rendering ChooseRendering(const Drawing& drawing, size_t page);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_PDF_RENDERING_H_
