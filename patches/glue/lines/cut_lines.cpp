// SPDX-License-Identifier: Apache-2.0

#include "lines/cut_lines.h"

#include <allheaders.h>

#include <algorithm>
#include <atomic>
#include <cstring>

#include "module/array_call.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

PixPtr ScaleInLeptonica(Pix* line, int height) {
  const float factor = static_cast<float>(height) / static_cast<float>(pixGetHeight(line));
  return PixPtr(pixScale(line, factor, factor));
}

// On noise, with each way to scale.
bool CutsAsLibraries(int depth) {
  constexpr int kHeight = 12;
  constexpr int kSide = 70;
  const PixPtr page(pixCreate(kSide, kSide, depth));
  if (!page) {
    return false;
  }
  uint32_t noise = 1;
  std::generate_n(pixGetData(page.get()), pixGetWpl(page.get()) * kSide, [&] {
    noise = noise * 1664525 + 1013904223;
    return noise ^ noise >> 16;
  });
  std::vector<LineBox> boxes;
  for (const int thick : {3, 6, 8, 9, 17, 18, 24, 57, 63}) {
    boxes.push_back(
        {1, 2, std::min(2 * thick + 1, kSide - 1), thick, thick % 2 * 2, thick % 3 % 2});
  }
  const bool integer = depth == 32;
  const std::vector<CutLine> ours = CutInModule(page.get(), boxes, kHeight, integer);
  return std::equal(ours.begin(), ours.end(), boxes.begin(), boxes.end(),
                    [&](const CutLine& own, const LineBox& box) {
                      const CutLine theirs = CutInLibraries(page.get(), box, kHeight, integer);
                      l_int32 same = 0;
                      return own.grey && theirs.grey && own.levels == theirs.levels &&
                             pixEqual(own.grey.get(), theirs.grey.get(), &same) == 0 && same != 0;
                    });
}

}  // namespace

PageArrays::PageArrays(Pix* page)
    : page_(page), shape_{pixGetWidth(page), pixGetHeight(page), pixGetDepth(page)} {}

TessOclInput PageArrays::pixels(uint32_t number) const {
  return {"page", TESSOCL_WORDS, pixGetData(page_), uint64_t{4} * pixGetWpl(page_) * shape_[1],
          number};
}

std::vector<CutLine> CutInModule(Pix* page, const std::vector<LineBox>& boxes, int height,
                                 bool integer) {
  const PageArrays arrays(page);
  const std::array<int32_t, 2> input = {height, integer ? 1 : 0};
  std::vector<int32_t> widths;
  std::vector<uint32_t> words;
  if (!RunArrays(
          "cut_lines",
          {arrays.shape(), arrays.pixels(0), ArrayIn("boxes", TESSOCL_INTS, boxes),
           ArrayIn("input", TESSOCL_INTS, input)},
          {ArrayOut("widths", TESSOCL_INTS, widths), ArrayOut("lines", TESSOCL_WORDS, words)},
          TESSOCL_NATIVE)) {
    return {};
  }
  std::vector<CutLine> lines(widths.size());
  const uint32_t* next = words.data();
  for (size_t index = 0; index < lines.size(); ++index) {
    if (CutLine& line = lines[index]; widths[index] > 0) {
      const size_t count = size_t{(widths[index] + 3U) / 4} * height;
      std::memcpy(line.levels.data(), next, sizeof line.levels);
      line.grey.reset(pixCreateNoInit(widths[index], height, 8));
      if (line.grey) {
        std::copy_n(next + line.levels.size(), count, pixGetData(line.grey.get()));
      }
      next += line.levels.size() + count;
    }
  }
  return lines;
}

CutLine CutInLibraries(Pix* page, const LineBox& box, int height, bool integer) {
  BOX* region = boxCreate(box.left, box.top, box.width, box.height);
  PixPtr image(pixClipRectangle(page, region, nullptr));
  boxDestroy(&region);
  const auto then = [&image](const auto& step) {
    image.reset(image ? step(image.get()) : nullptr);
  };
  then([&](Pix* own) { return pixRotateOrth(own, box.turns); });
  then([&](Pix* own) { return pixGetDepth(own) < 8 ? pixConvertTo8(own, 0) : pixClone(own); });
  then([&](Pix* own) { return ScaleInLeptonica(own, height).release(); });
  then([&](Pix* own) { return box.inverted != 0 ? pixInvert(nullptr, own) : pixClone(own); });
  then([&](Pix* own) { return pixConvertTo8(own, 0); });
  CutLine line = {std::move(image)};
  if (line.grey) {
    FindLevels(line.grey.get(), integer, &line.levels);
  }
  return line;
}

bool ModuleCuts(Pix* page) {
  // For grey and for colour, which a compiler that fuses turns into other greys. 0 is not known
  // yet.
  static std::array<std::atomic<int>, 2> agrees{};
  const int depth = pixGetDepth(page);
  if (!TESSOCL_SHORTCUT("hooks/line-boxes").On() || pixGetColormap(page) != nullptr ||
      (depth != 1 && depth != 8 && depth != 32) ||
      std::max(pixGetWidth(page), pixGetHeight(page)) > TESSOCL_MAX_SIDE) {
    return false;
  }
  std::atomic<int>& own = agrees[depth == 32 ? 1 : 0];
  if (own == 0) {
    own = CutsAsLibraries(std::max(depth, 8)) ? 1 : -1;
  }
  if (agrees[0] < 0) {
    TESSOCL_SHORTCUT("hooks/line-boxes").Set(false);
  }
  return own > 0;
}

PixPtr ScaleToHeight(Pix* line, int height) {
  std::vector<CutLine> cut;
  if (pixGetDepth(line) == 8 && ModuleCuts(line)) {
    cut = CutInModule(line, {{0, 0, pixGetWidth(line), pixGetHeight(line), 0, 0}}, height, false);
  }
  return !cut.empty() && cut[0].grey ? std::move(cut[0].grey) : ScaleInLeptonica(line, height);
}

}  // namespace tessocl::glue
