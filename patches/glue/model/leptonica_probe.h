// SPDX-License-Identifier: Apache-2.0
//
// Leptonica is linked at run time, and may change. The module's stages give what its known releases
// do, so a shortcut first sees that the running one has their answers for a sample.

#ifndef TESSOCL_GLUE_MODEL_LEPTONICA_PROBE_H_
#define TESSOCL_GLUE_MODEL_LEPTONICA_PROBE_H_

#include <cstdint>
#include <initializer_list>

#include "base/pix_ptr.h"

namespace tessocl::glue {

class LeptonicaProbe {
 public:
  // Blots and noise, below a winding line that a seed fill does not finish.
  LeptonicaProbe(int width, int height) : sample_(pixCreate(width, height, 1)) {
    Pix* const pix = sample_.get();
    l_uint32 noise = 1;
    for (int i = pixGetWpl(pix) * height; i-- > 0;) {
      noise = noise * 1664525 + 1013904223;
      pixGetData(pix)[i] = noise & noise << 7 & noise << 13;
    }
    pixSetPadBits(pix, 0);
    pixRasterop(pix, 0, 0, width, 6, PIX_CLR, nullptr, 0, 0);
    for (int x = 0; x + 1 < width; x += 2) {
      pixRasterop(pix, x, 0, 1, 5, PIX_SET, nullptr, 0, 0);
      pixSetPixel(pix, x + 1, x % 4 == 0 ? 4 : 0, 1);
    }
    pixRasterop(pix, 0, 8, 13, 30, PIX_SET, nullptr, 0, 0);
    pixRasterop(pix, width / 2, height * 2 / 3, width, height, PIX_SET, nullptr, 0, 0);
  }

  Pix* sample() const { return sample_.get(); }
  uint32_t answer() const { return answer_; }

  // Both take over their argument.
  void Add(Pix* result) {
    const PixPtr own(result);
    if (result != nullptr) {
      pixSetPadBits(result, 0);
      for (int i = 0; i < pixGetWpl(result) * pixGetHeight(result); ++i) {
        Mix(pixGetData(result)[i]);
      }
    }
  }
  void Add(Boxa* boxes) {
    for (int i = 0; i < boxaGetCount(boxes); ++i) {
      l_int32 x = 0, y = 0, width = 0, height = 0;
      boxaGetBoxGeometry(boxes, i, &x, &y, &width, &height);
      for (const l_int32 number : {x, y, width, height}) {
        Mix(number);
      }
    }
    boxaDestroy(&boxes);
  }

 private:
  void Mix(uint32_t value) { answer_ = ((answer_ << 13 | answer_ >> 19) ^ value) * 2654435761U; }

  PixPtr sample_;
  uint32_t answer_ = 1;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODEL_LEPTONICA_PROBE_H_
