// SPDX-License-Identifier: Apache-2.0
//
// What the patched ImageThresholder::OtsuThresholdRectToPix calls to have the module make the
// binary image. Null means that Tesseract's own code must do it.

#ifndef TESSOCL_GLUE_MODULE_THRESHOLD_HOOK_H_
#define TESSOCL_GLUE_MODULE_THRESHOLD_HOOK_H_

#include "module/stage_call.h"

namespace tessocl::glue {

inline PixPtr ThresholdImage(Pix* image, Region region, HostTimer* timer) {
  PageImages& page = PageImages::OfThisThread();
  StageSource source = StageSource::Of(image, region);
  if (page.thresholding() && page.recognizing()) {
    source.number = page.NumberOfOriginal(image);
  }
  if (source.number == 0 && source.depth == 32 && page.thresholding() &&
      page.by_products_are_read()) {
    source.number = page.NewNumber();  // It will be made grey.
  }
  const uint32_t number = page.NewNumber();
  PixPtr binary;
  timer->Start("threshold", source.bytes());
  const int outcome = RunStage("threshold", source, {}, {{"binary", &binary, 1, number}},
                               TESSOCL_ON_DEVICE | TESSOCL_NATIVE);
  if (outcome == TESSOCL_ON_DEVICE) {
    timer->Cancel();
    page.NoteSteady(image, source.number);
    page.NoteCopy(PixPtr(pixCopy(nullptr, binary.get())), number);
  } else if (outcome != TESSOCL_NATIVE) {
    return nullptr;
  }
  pixCopyResolution(binary.get(), image);
  return binary;
}

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODULE_THRESHOLD_HOOK_H_
