// SPDX-License-Identifier: Apache-2.0
//
// Finds the long, thin runs of black pixels that may be ruled lines. This is the stage "line_masks"
// on the CPU; oclkernels/line_masks.cl does the same on a device.

#ifndef TESSOCL_LAYOUT_LONG_RUNS_H_
#define TESSOCL_LAYOUT_LONG_RUNS_H_

#include "layout/sparse_image.h"

namespace tessocl::shapes {

enum Axis { kVertical, kHorizontal };

// The page is closed by a square of `closing`, and loses what holds a square of `thickness`. Of the
// rest, these are the runs of at least `length` pixels along each axis.
Planes FindLongRuns(const BinaryPage& page, int closing, int thickness, int length);

}  // namespace tessocl::shapes

#endif  // TESSOCL_LAYOUT_LONG_RUNS_H_
