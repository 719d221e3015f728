// SPDX-License-Identifier: Apache-2.0
//
// What the patched ImageThresholder::SetImage calls to have a device turn a program's RGB or RGBA
// bytes into Leptonica's image. Null means that Tesseract's own code must do it.

#ifndef TESSOCL_GLUE_MODULE_PACK_HOOK_H_
#define TESSOCL_GLUE_MODULE_PACK_HOOK_H_

#include "module/stage_call.h"

namespace tessocl::glue {

inline PixPtr PackImage(const unsigned char* data, int width, int height, int bytes_per_pixel,
                        int bytes_per_line) {
  if (bytes_per_pixel != 3 && bytes_per_pixel != 4) {
    return nullptr;
  }
  PageImages& page = PageImages::OfThisThread();
  const uint32_t number = page.NewNumber();
  PixPtr packed;
  if (RunStage("pack",
               {data,
                width,
                height,
                8 * bytes_per_pixel,
                bytes_per_line,
                {0, 0, width, height},
                0,
                true},
               {}, {{"packed", &packed, 32, number}}) != TESSOCL_ON_DEVICE) {
    return nullptr;
  }
  page.NoteCopy(PixPtr(pixClone(packed.get())), number);
  return packed;
}

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODULE_PACK_HOOK_H_
