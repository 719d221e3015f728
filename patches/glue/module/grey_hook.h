// SPDX-License-Identifier: Apache-2.0
//
// What the patched ImageThresholder::GetPixRectGrey calls to have the module turn a colour image
// grey. Null means that Tesseract's own code must do it.

#ifndef TESSOCL_GLUE_MODULE_GREY_HOOK_H_
#define TESSOCL_GLUE_MODULE_GREY_HOOK_H_

#include "module/stage_call.h"

namespace tessocl::glue {

inline PixPtr GreyImage(Pix* image, Region region, HostTimer* timer) {
  if (image == nullptr || pixGetDepth(image) != 32) {
    return nullptr;
  }
  PageImages& page = PageImages::OfThisThread();
  StageSource source = StageSource::Of(image, region);
  if (page.thresholding() && page.recognizing()) {
    source.number = page.NumberOfOriginal(image);
  }
  const uint32_t number = page.thresholding() ? page.NewNumber() : 0;
  // Then only windowed_hook.h gets it. A device is unlikely to keep a larger one.
  const bool unread = number != 0 && !page.by_products_are_read() && source.bytes() < 64e6;
  PixPtr grey;
  timer->Start("grey", source.bytes());
  const int outcome = RunStage("grey", source, {}, {{"grey", unread ? nullptr : &grey, 8, number}},
                               TESSOCL_ON_DEVICE | (unread ? 0 : TESSOCL_NATIVE));
  if (outcome == TESSOCL_ON_DEVICE) {
    timer->Cancel();
  } else if (outcome != TESSOCL_NATIVE) {
    return nullptr;
  }
  if (unread) {
    grey.reset(pixCreateNoInit(region.width, region.height, 8));
    page.NoteAbsent(grey.get(), image, region);
  }
  if (grey) {
    page.NoteSteady(grey.get(), outcome == TESSOCL_ON_DEVICE ? number : 0);
    pixCopyResolution(grey.get(), image);
    pixCopyInputFormat(grey.get(), image);
  }
  return grey;
}

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODULE_GREY_HOOK_H_
