// SPDX-License-Identifier: Apache-2.0
//
// The module finds the segments of ruled lines, Tesseract joins them into lines, and the module
// says which pixels then go. That happens for the vertical lines, and again for the horizontal
// ones.

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include <algorithm>
#include <tuple>

#include "model/leptonica_probe.h"
#include "model/page_call.h"
#include "model/rules_hook.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

namespace tess = tesseract;
using Words = std::vector<TessOclWord>;

enum Axis { kVertical, kHorizontal };

bool MorphologyIsAsKnown() {
  LeptonicaProbe probe(173, 40);
  Pix* const sample = probe.sample();
  probe.Add(pixCloseBrick(nullptr, sample, 2, 2));
  probe.Add(pixOpenBrick(nullptr, sample, 4, 4));
  probe.Add(pixErodeBrick(nullptr, sample, 6, 1));
  probe.Add(pixErodeBrick(nullptr, sample, 1, 6));
  probe.Add(pixDilateBrick(nullptr, sample, 3, 3));
  const PixPtr seeds(pixCreateTemplate(sample));
  pixRasterop(seeds.get(), 0, 0, 1, 40, PIX_SET, nullptr, 0, 0);
  probe.Add(pixSeedfillBinary(nullptr, seeds.get(), sample, 8));
  const PixPtr blots(pixOpenBrick(nullptr, sample, 2, 1));
  probe.Add(pixConnComp(blots.get(), nullptr, 8));
  probe.Add(pixDistanceFunction(blots.get(), 4, 8, L_BOUNDARY_BG));
  return probe.answer() == 0xfc691dc1;
}

auto Corners(const TessOclRect& box) {
  return std::tie(box.left, box.top, box.right, box.bottom);
}

class Rules {
 public:
  Rules(const LineDecisions& decisions, Pix* page, int resolution)
      : decisions_(decisions), page_(page), shape_(ShapeOf(page)), resolution_{resolution} {}

  bool Find() {
    // The fractions are kThinLineFraction and kMinLineLengthFraction.
    const int widest = resolution_[0] / 20;
    const std::array<int32_t, 3> bricks = {widest / 3, widest, resolution_[0] / 4};
    std::array<Words, 2> masks;
    if (!RunArrays("line_masks",
                   {ArrayIn("shape", TESSOCL_INTS, shape_), ArrayIn("bricks", TESSOCL_INTS, bricks),
                    PixelsIn(page_, PageImages::OfThisThread().NumberOf(page_))},
                   {ArrayOut("vertical", TESSOCL_WORDS, masks[kVertical]),
                    ArrayOut("horizontal", TESSOCL_WORDS, masks[kHorizontal])})) {
      return false;
    }
    return (masks[kVertical].empty() && masks[kHorizontal].empty()) ||
           RunArrays("find_rules",
                     {ArrayIn("shape", TESSOCL_INTS, shape_),
                      ArrayIn("resolution", TESSOCL_INTS, resolution_), PixelsIn(page_),
                      ArrayIn("vertical_lines", TESSOCL_WORDS, masks[kVertical]),
                      ArrayIn("horizontal_lines", TESSOCL_WORDS, masks[kHorizontal])},
                     {ArrayOut("segments", TESSOCL_INTS, segments_),
                      ArrayOut("vertical_lines", TESSOCL_WORDS, lines_[kVertical]),
                      ArrayOut("horizontal_lines", TESSOCL_WORDS, lines_[kHorizontal]),
                      ArrayOut("not_vertical", TESSOCL_WORDS, other_ink_[kVertical]),
                      ArrayOut("not_horizontal", TESSOCL_WORDS, other_ink_[kHorizontal])});
  }

  // `up` is the page's vertical as far as it is known, which the lines correct.
  bool Remove(Axis axis, std::array<int, 2>& up, tess::TabVector_LIST* vectors) {
    const std::vector<TessOclRect> unused = Join(axis, up, vectors);
    if (vectors->empty()) {
      lines_[axis].clear();
    }
    segments_.clear();
    if (lines_[axis].empty() && lines_[kHorizontal].empty()) {
      return true;
    }
    std::array<Words, 2> left;
    Words erased;
    if (!RunArrays("erase_rules",
                   {ArrayIn("shape", TESSOCL_INTS, shape_),
                    ArrayIn("resolution", TESSOCL_INTS, resolution_), PixelsIn(page_),
                    ArrayIn("axis", TESSOCL_INTS, std::array<int32_t, 1>{axis}),
                    ArrayIn("unused", TESSOCL_INTS, unused),
                    ArrayIn("vertical_lines", TESSOCL_WORDS, lines_[kVertical]),
                    ArrayIn("horizontal_lines", TESSOCL_WORDS, lines_[kHorizontal]),
                    ArrayIn("not_vertical", TESSOCL_WORDS, other_ink_[kVertical]),
                    ArrayIn("not_horizontal", TESSOCL_WORDS, other_ink_[kHorizontal])},
                   {ArrayOut("erased", TESSOCL_WORDS, erased),
                    ArrayOut("segments", TESSOCL_INTS, segments_),
                    ArrayOut("vertical_lines", TESSOCL_WORDS, left[kVertical]),
                    ArrayOut("horizontal_lines", TESSOCL_WORDS, left[kHorizontal])})) {
      Invert(erased_);
      return false;
    }
    lines_ = std::move(left);
    erased_ = std::move(erased);
    Invert(erased_);
    return true;
  }

 private:
  void Invert(const Words& words) const {
    l_uint32* const data = pixGetData(page_);
    const size_t stride = pixGetWpl(page_);
    for (const TessOclWord word : words) {
      data[word.row * stride + word.column] ^= word.bits;
    }
  }

  // Tesseract looks for vertical lines alone, so horizontal ones are mirrored at the diagonal.
  tess::TBOX Upright(const TessOclRect& box, Axis axis) const {
    const auto point = [&](int x, int row) {
      const auto across = static_cast<tess::TDimension>(x);
      const auto y = static_cast<tess::TDimension>(shape_[1] - row);
      return axis == kVertical ? tess::ICOORD(across, y) : tess::ICOORD(y, across);
    };
    return {point(box.left, box.bottom), point(box.right, box.top)};
  }

  // Returns the boxes of the segments that are in no line.
  std::vector<TessOclRect> Join(Axis axis, std::array<int, 2>& up, tess::TabVector_LIST* vectors) {
    if (segments_.empty()) {
      return {};
    }
    Boxa* boxes = boxaCreate(static_cast<int>(segments_.size()));
    for (const auto& [box, crossings] : segments_) {
      boxaAddBox(boxes, boxCreate(box.left, box.top, box.right - box.left, box.bottom - box.top),
                 L_INSERT);
    }
    tess::C_BLOB_LIST shapes;
    decisions_.boxes_to_blobs(shape_[0], shape_[1], &boxes, &shapes);

    const auto before = [](const TessOclSegment& a, const TessOclSegment& b) {
      return Corners(a.box) < Corners(b.box);
    };
    std::sort(segments_.begin(), segments_.end(), before);
    std::vector<std::pair<tess::BLOBNBOX*, TessOclRect>> made;
    tess::BLOBNBOX_LIST blobs;
    tess::BLOBNBOX_IT end(&blobs);
    tess::C_BLOB_IT shape(&shapes);
    for (shape.mark_cycle_pt(); !shape.cycled_list(); shape.forward()) {
      end.add_after_then_move(new tess::BLOBNBOX(shape.data()));
      // Its rows still count from the top.
      const tess::TBOX box = end.data()->bounding_box();
      const TessOclSegment own = *std::lower_bound(
          segments_.begin(), segments_.end(),
          TessOclSegment{{box.left(), box.bottom(), box.right(), box.top()}, 0}, before);
      end.data()->set_line_crossings(own.crossings);
      end.data()->set_bounding_box(Upright(own.box, axis));
      made.emplace_back(end.data(), own.box);
    }
    const tess::TBOX page = Upright({0, 0, shape_[0], shape_[1]}, axis);
    decisions_.find_vectors(page.botleft(), page.topright(), &blobs, &up[0], &up[1], vectors);
    if (vectors->empty()) {
      return {};
    }
    tess::ICOORD vertical;
    vertical.set_with_shrink(up[0], up[1]);
    tess::TabVector::MergeSimilarTabVectors(vertical, vectors, nullptr);
    tess::TabVector_IT vector(vectors);
    for (vector.mark_cycle_pt(); axis == kHorizontal && !vector.cycled_list(); vector.forward()) {
      vector.data()->XYFlip();
    }
    std::vector<TessOclRect> unused;
    for (const auto& [blob, box] : made) {
      if (blob->left_tab_type() != tess::TT_VLINE) {
        unused.push_back(box);
      }
    }
    return unused;
  }

  const LineDecisions& decisions_;
  Pix* const page_;
  const std::array<int32_t, 2> shape_;
  const std::array<int32_t, 1> resolution_;
  std::vector<TessOclSegment> segments_;
  std::array<Words, 2> lines_;
  std::array<Words, 2> other_ink_;
  Words erased_;
};

}  // namespace

bool RemoveRules(const LineDecisions& decisions, Pix* page, int resolution, int* vertical_x,
                 int* vertical_y, tess::TabVector_LIST* vertical,
                 tess::TabVector_LIST* horizontal) {
  // A program can choose another rule for the image's border.
  if (getMorphBorderPixelColor(L_MORPH_ERODE, 1) != 0 || Table() == nullptr ||
      !TESSOCL_SHORTCUT("hooks/rules").On(MorphologyIsAsKnown) || !IsBinary(page) ||
      !vertical->empty() || !horizontal->empty()) {
    return false;
  }
  Rules rules(decisions, page, resolution);
  std::array<int, 2> up = {*vertical_x, *vertical_y};
  if (rules.Find() && rules.Remove(kVertical, up, vertical)) {
    // The horizontal lines have no say in it.
    if (std::array<int, 2> spare = up; rules.Remove(kHorizontal, spare, horizontal)) {
      *vertical_x = up[0];
      *vertical_y = up[1];
      TESSOCL_SHORTCUT("hooks/rules").Take();
      return true;
    }
  }
  vertical->clear();
  horizontal->clear();
  return false;
}

}  // namespace tessocl::glue
