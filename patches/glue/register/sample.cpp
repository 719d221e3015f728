// SPDX-License-Identifier: Apache-2.0
//
// Leptonica is linked at run time, and may change. So a shortcut that stands in for one of its
// functions is compared with that on first use.

#include "base/pix_ptr.h"
#include "register/shortcut.h"

namespace tessocl::glue {

bool SameOnSample(int depth, Pix* (*ours)(Pix*), Pix* (*leptonicas)(Pix*)) {
  const PixPtr sample(pixCreate(77, 41, depth));
  Pix* const pix = sample.get();
  if (pix == nullptr) {
    return false;
  }
  l_uint32 noise = 1;
  for (int i = pixGetWpl(pix) * pixGetHeight(pix); i-- > 0;) {
    noise = noise * 1664525 + 1013904223;
    pixGetData(pix)[i] = noise & noise << 7;
  }
  pixSetPadBits(pix, 0);
  pixRasterop(pix, 0, 0, 13, 30, PIX_SET, nullptr, 0, 0);
  pixRasterop(pix, 25, 28, 52, 13, PIX_SET, nullptr, 0, 0);
  pixRasterop(pix, 28, 5, 11, 11, PIX_SET, nullptr, 0, 0);
  l_int32 same = 0;
  pixEqual(PixPtr(ours(pix)).get(), PixPtr(leptonicas(pix)).get(), &same);
  return same != 0;
}

}  // namespace tessocl::glue
