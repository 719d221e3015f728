// SPDX-License-Identifier: Apache-2.0

#include "layout/binary_page.h"

#include <random>

namespace tessocl::shapes {

Extent ExtentOf(const Call& call) {
  Extent extent{};
  std::memcpy(&extent, call.Get("shape", TESSOCL_INTS, sizeof extent).data, sizeof extent);
  Require(std::min(extent.width, extent.height) >= 1 &&
              std::max(extent.width, extent.height) <= TESSOCL_MAX_SIDE,
          "a side of the page is not from 1 to 32767 pixels");
  return extent;
}

Extent AddSamplePage(StageSample& sample, uint32_t seed, SamplePurpose purpose) {
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const bool control = purpose == SamplePurpose::kControl;
  // Outlines beyond Tesseract's limit need a large page of noise, and the greatest distance a
  // large blot.
  const int most = seed % 10 == 9 ? 300 : 100;
  const int least = seed % 20 == 8 ? 520 : seed % 10 == 9 ? 200 : 1;
  const Extent page = control ? Extent{37, 12} : Extent{least + below(most), least + below(most)};
  std::vector<uint32_t> pixels(page.size());
  for (uint32_t& word : pixels) {
    word = control || seed % 10 != 9 ? 0 : random();
  }
  const auto invert = [&](const Box& box) {
    ForEachWordOf(page.Clip(box), [&](int column, int row, uint32_t bits) {
      pixels[static_cast<size_t>(row) * page.words() + column] ^= bits;
    });
  };
  if (control) {
    invert({20, 1, 37, 11});
    invert({24, 4, 29 + below(5), 8});
  } else if (least == 520) {
    invert(page.box());
  }
  for (int shapes = control ? 3 : least == 520 ? 0 : below(40); shapes > 0; --shapes) {
    const int size = control ? 8 : 1 << below(8);
    Box box = {below(page.width), below(page.height), 0, 0};
    box = {box.left, box.top, box.left + 1 + below(size), box.top + 1 + below(size)};
    for (int rings = 1 + below(4); rings > 0; --rings) {
      invert(box);
      const int step = 1 + below(3);
      box = {box.left + step, box.top + step, box.right - step, box.bottom - step};
    }
  }
  for (int row = 0; row < page.height; ++row) {
    pixels[static_cast<size_t>(row + 1) * page.words() - 1] |=
        random() & ~PixelsWithin(page.words() - 1, 0, page.width);
  }
  sample.AddInput("shape", TESSOCL_INTS, std::vector<int32_t>{page.width, page.height});
  sample.AddInput("pixels", TESSOCL_WORDS, pixels);
  return page;
}

}  // namespace tessocl::shapes
