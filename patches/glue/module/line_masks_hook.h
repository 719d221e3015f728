// SPDX-License-Identifier: Apache-2.0
//
// For the line finder's GetLineMasks.

#ifndef TESSOCL_GLUE_MODULE_LINE_MASKS_HOOK_H_
#define TESSOCL_GLUE_MODULE_LINE_MASKS_HOOK_H_

#include <array>

#include "module/stage_call.h"

namespace tessocl::glue {

// `closed` is null if nothing reads that image.
inline bool FindLineMasks(Pix* binary, int closing_brick, int widest_line, int shortest_line,
                          Pix** closed, Pix** vertical, Pix** horizontal, HostTimer* timer) {
  const StageSource source = StageSource::Of(binary);
  std::array<PixPtr, 3> masks;
  // The kernels follow Leptonica's default rule for the border, which a program can change.
  if (getMorphBorderPixelColor(L_MORPH_ERODE, 1) != 0 ||
      RunStage("line_masks", source, {1.0 * closing_brick, 1.0 * widest_line, 1.0 * shortest_line},
               {{"closed", closed != nullptr ? masks.data() : nullptr, 1},
                {"vertical", &masks[1], 1},
                {"horizontal", &masks[2], 1}}) != TESSOCL_ON_DEVICE) {
    timer->Start("line_masks", source.bytes());
    return false;
  }
  PixPtr* mask = masks.data();
  for (Pix** const result : {closed, vertical, horizontal}) {
    if (result != nullptr) {
      *result = mask->release();
      pixCopyResolution(*result, binary);
      pixCopyInputFormat(*result, binary);
    }
    ++mask;
  }
  return true;
}

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODULE_LINE_MASKS_HOOK_H_
