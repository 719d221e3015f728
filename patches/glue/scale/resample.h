// SPDX-License-Identifier: Apache-2.0
//
// Leptonica's two ways to resample, pixScaleAreaMap and pixScale…LI, one axis after the other.

#ifndef TESSOCL_GLUE_SCALE_RESAMPLE_H_
#define TESSOCL_GLUE_SCALE_RESAMPLE_H_

struct Pix;

namespace tessocl::glue {

// Both have 8 or 32 bits a pixel, and the source is at most five times as large. Grey pixels are
// written in the order of the bytes in memory.
void Resample(Pix* source, bool by_area, Pix* result);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_SCALE_RESAMPLE_H_
