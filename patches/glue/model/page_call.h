// SPDX-License-Identifier: Apache-2.0
//
// Helpers for passing a thresholded page to one of the module's stages of layout analysis, as the
// inputs "shape" and "pixels".

#ifndef TESSOCL_GLUE_MODEL_PAGE_CALL_H_
#define TESSOCL_GLUE_MODEL_PAGE_CALL_H_

#include <array>
#include <string_view>

#include "module/array_call.h"
#include "tessocl/page_model.h"

namespace tessocl::glue {

inline bool IsBinary(Pix* image) {
  return image != nullptr && pixGetDepth(image) == 1 && pixGetColormap(image) == nullptr;
}

// Whether the running Leptonica computes what our code does, for Shortcut::On.
// opencl/layout/leptonica_probe.cpp has the subjects.
inline bool LeptonicaIsAsKnown(std::string_view subject) {
  return RunArrays("leptonica", {ArrayIn("subject", TESSOCL_BYTES, subject)}, {}, TESSOCL_NATIVE);
}

inline std::array<int32_t, 2> ShapeOf(Pix* image) {
  return {pixGetWidth(image), pixGetHeight(image)};
}

inline TessOclInput PixelsIn(Pix* image, uint32_t number = 0) {
  return {"pixels", TESSOCL_WORDS, pixGetData(image),
          uint64_t{4} * pixGetWpl(image) * pixGetHeight(image), number};
}

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODEL_PAGE_CALL_H_
