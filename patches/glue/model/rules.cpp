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

#include "model/page_call.h"
#include "model/rules_hook.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

namespace tess = tesseract;

enum Axis { kVertical, kHorizontal };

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
    std::vector<uint32_t> candidates;
    place_ = RunArrays("line_masks",
                       {ArrayIn("shape", TESSOCL_INTS, shape_),
                        ArrayIn("bricks", TESSOCL_INTS, bricks), PixelsIn(page_, number_)},
                       {ArrayOut("masks", TESSOCL_WORDS, candidates)});
    return place_ != 0 && (candidates.empty() || Run("find_rules", candidates, kVertical, {},
                                                     {ArrayOut("segments", TESSOCL_INTS, segments_),
                                                      ArrayOut("masks", TESSOCL_WORDS, masks_)}));
  }

  // `up` is the page's vertical as far as it is known, which the lines correct.
  bool Remove(Axis axis, std::array<int, 2>& up, tess::TabVector_LIST* vectors) {
    const std::vector<TessOclRect> unused = Join(axis, up, vectors);
    if (masks_.empty() || (axis == kHorizontal && vectors->empty())) {
      return true;
    }
    const std::vector<uint32_t> masks = std::move(masks_);
    const uint32_t rest = vectors->empty() ? 0 : images_.NewNumber();
    std::vector<TessOclWord> erased;
    const bool done = Run("erase_rules", masks, axis, unused,
                          {ArrayOut("erased", TESSOCL_WORDS, erased),
                           ArrayOut("segments", TESSOCL_INTS, segments_),
                           ArrayOut("masks", TESSOCL_WORDS, masks_),
                           {"rest", TESSOCL_WORDS, nullptr, nullptr, rest}});
    // After a failure, the vertical lines come back.
    Invert(done ? erased_ = std::move(erased) : erased_);
    number_ = vectors->empty() ? number_ : rest;
    return done;
  }

  // The pictures and the outlines then find the page on the device.
  void NoteResult() const {
    if (place_ == TESSOCL_ON_DEVICE && number_ != known_number_) {
      images_.NoteCopy(PixPtr(pixCopy(nullptr, page_)), number_);
    }
  }

 private:
  bool Run(const char* stage, const std::vector<uint32_t>& masks, Axis axis,
           const std::vector<TessOclRect>& unused, std::initializer_list<TessOclResult> results) {
    return RunArrays(
        stage,
        {ArrayIn("shape", TESSOCL_INTS, shape_), ArrayIn("resolution", TESSOCL_INTS, resolution_),
         PixelsIn(page_, number_), ArrayIn("masks", TESSOCL_WORDS, masks),
         ArrayIn("axis", TESSOCL_INTS, std::array<int32_t, 1>{axis}),
         ArrayIn("unused", TESSOCL_INTS, unused)},
        results);
  }

  void Invert(const std::vector<TessOclWord>& words) const {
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
    std::vector<TessOclRect> unused;
    if (vectors->empty()) {
      for (const TessOclSegment& segment : segments_) {
        unused.push_back(segment.box);
      }
      return unused;
    }
    tess::ICOORD vertical;
    vertical.set_with_shrink(up[0], up[1]);
    tess::TabVector::MergeSimilarTabVectors(vertical, vectors, nullptr);
    tess::TabVector_IT vector(vectors);
    for (vector.mark_cycle_pt(); axis == kHorizontal && !vector.cycled_list(); vector.forward()) {
      vector.data()->XYFlip();
    }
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
  PageImages& images_ = PageImages::OfThisThread();
  const uint32_t known_number_ = images_.NumberOf(page_);
  uint32_t number_ = known_number_ != 0 ? known_number_ : images_.NewNumber();
  int place_ = 0;
  std::vector<TessOclSegment> segments_;
  std::vector<uint32_t> masks_;
  std::vector<TessOclWord> erased_;
};

}  // namespace

bool RemoveRules(const LineDecisions& decisions, Pix* page, int resolution, int* vertical_x,
                 int* vertical_y, tess::TabVector_LIST* vertical,
                 tess::TabVector_LIST* horizontal) {
  // A program can choose another rule for the image's border.
  if (getMorphBorderPixelColor(L_MORPH_ERODE, 1) != 0 || Table() == nullptr ||
      !TESSOCL_SHORTCUT("hooks/rules").On([] { return LeptonicaIsAsKnown("rules"); }) ||
      !IsBinary(page) || !vertical->empty() || !horizontal->empty()) {
    return false;
  }
  Rules rules(decisions, page, resolution);
  std::array<int, 2> up = {*vertical_x, *vertical_y};
  if (rules.Find() && rules.Remove(kVertical, up, vertical)) {
    // The horizontal lines have no say in it.
    if (std::array<int, 2> spare = up; rules.Remove(kHorizontal, spare, horizontal)) {
      *vertical_x = up[0];
      *vertical_y = up[1];
      rules.NoteResult();
      TESSOCL_SHORTCUT("hooks/rules").Take();
      return true;
    }
  }
  vertical->clear();
  horizontal->clear();
  return false;
}

}  // namespace tessocl::glue
