// SPDX-License-Identifier: Apache-2.0
//
// Makes up pages from a seed, on which the stages for ruled lines and pictures are checked. The
// padding at the end of each row has random bits.

#ifndef TESSOCL_LAYOUT_SAMPLE_PAGE_H_
#define TESSOCL_LAYOUT_SAMPLE_PAGE_H_

#include "layout/binary_page.h"

namespace tessocl::shapes {

// Skewed lines, lines that wind too often for a seed fill, blots, marks and noise. No side is under
// `least` pixels.
Plane PageOfRules(uint32_t seed, int least);
// Two lines that cross, and one that is false, with ink that hangs on them.
Plane ControlOfRules(uint32_t seed);
// One picture, with a halftone and a fringe.
Plane ControlOfPictures(uint32_t seed);

void AddPage(StageSample& sample, const Plane& page);

}  // namespace tessocl::shapes

#endif  // TESSOCL_LAYOUT_SAMPLE_PAGE_H_
