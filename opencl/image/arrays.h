// SPDX-License-Identifier: Apache-2.0
//
// Turns a call to an image stage into an ImageJob. The call has these inputs:
//
//   "shape"       8 ints: the width, height, depth and bytes a row, and then the rectangle's left,
//                 top, width and height
//   "parameters"  doubles, which the stage's file lists
//   "pixels"      words in Leptonica's layout, or bytes for a stage that takes raw ones
//
// The results are words, and the stage's ImageStage names them. An image among them is as large as
// the rectangle, with the least whole number of words a row.

#ifndef TESSOCL_IMAGE_ARRAYS_H_
#define TESSOCL_IMAGE_ARRAYS_H_

#include "image/descriptor.h"
#include "runtime/call.h"

namespace tessocl {

// Both throw Declined for a call that is malformed or beyond a limit.
ImageJob JobOf(const Call& call);
// This one also asks the caller for the memory of each result.
ImageCall ImageCallOf(Call& call);

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_ARRAYS_H_
