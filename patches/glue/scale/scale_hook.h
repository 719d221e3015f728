// SPDX-License-Identifier: Apache-2.0
//
// Scales the image of a text line.

#ifndef TESSOCL_GLUE_SCALE_SCALE_HOOK_H_
#define TESSOCL_GLUE_SCALE_SCALE_HOOK_H_

struct Pix;

namespace tessocl::glue {

// Returns what pixScale would. It calls that for unusual images, and for all if the running
// Leptonica scales in another way.
Pix* ScaleLine(Pix* line, float factor);

// The same without that test, and null for unusual images.
Pix* ScaleUsualLine(Pix* line, float factor);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_SCALE_SCALE_HOOK_H_
