// SPDX-License-Identifier: Apache-2.0
//
// Tests whether a box of a binary mask has any black pixel. Tesseract copies the box and counts its
// pixels for that; these functions read the mask in place.

#ifndef TESSOCL_GLUE_LAYOUT_MASK_BOXES_H_
#define TESSOCL_GLUE_LAYOUT_MASK_BOXES_H_

#include <cstdint>
#include <vector>

#include "rect.h"

struct Pix;

namespace tessocl::glue {

// Whether ImageFind::CountPixelsInRotatedBox is over 0.
bool AnyPixelIn(const tesseract::TBOX& box, const tesseract::TBOX& page,
                const tesseract::FCOORD& rotation, Pix* mask);
// The box has y upwards. False too if it reaches outside, where Leptonica may print a message.
bool IsKnownBlank(const tesseract::TBOX& box, Pix* mask);

// While it lives, this thread's tests of that mask mostly take constant time. The mask must not
// change.
class MaskSummary {
 public:
  explicit MaskSummary(Pix* mask);
  ~MaskSummary();
  MaskSummary(const MaskSummary&) = delete;
  MaskSummary& operator=(const MaskSummary&) = delete;

  // Pixels outside the mask count as blank.
  static bool AnyPixel(Pix* mask, int left, int top, int width, int height);

 private:
  int BlocksWithPixels(int left, int top, int right, int bottom) const;

  Pix* const mask_;
  int width_ = 0;
  int height_ = 0;
  int stride_ = 0;
  std::vector<int32_t> sums_;  // How many blocks above and left of each corner have a pixel.
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_MASK_BOXES_H_
