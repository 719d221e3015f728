// SPDX-License-Identifier: Apache-2.0

#include "lines/arrays.h"

namespace tessocl::lines {

Page PageOf(const Call& call) {
  const auto* const shape =
      static_cast<const int32_t*>(call.Get("shape", TESSOCL_INTS, 3 * sizeof(int32_t)).data);
  Page page = {nullptr, shape[0], shape[1], shape[2]};
  Require(page.width > 0 && page.width <= TESSOCL_MAX_SIDE && page.height > 0 &&
              page.height <= TESSOCL_MAX_SIDE &&
              (page.depth == 1 || page.depth == 8 || page.depth == 32),
          "the page's size or depth is out of range");
  const std::vector<const Input*> pixels = call.Inputs("page", TESSOCL_WORDS);
  Require(pixels.size() == 1 && pixels[0]->bytes == page.bytes(),
          "the page's pixels are missing, or have another length");
  page.words = static_cast<const uint32_t*>(pixels[0]->data);
  return page;
}

std::vector<Cut> CutsOf(const Call& call, int height) {
  const Page page = PageOf(call);
  const Input& boxes = call.Get("boxes", TESSOCL_INTS);
  Require(boxes.bytes % sizeof(Box) == 0, "a box is incomplete");
  std::vector<Cut> cuts(boxes.bytes / sizeof(Box));
  for (size_t line = 0; line < cuts.size(); ++line) {
    cuts[line] = PlanCut(page, static_cast<const Box*>(boxes.data)[line], height);
  }
  return cuts;
}

}  // namespace tessocl::lines
