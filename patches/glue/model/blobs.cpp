// SPDX-License-Identifier: Apache-2.0
//
// Tesseract's outlines and blobs, each made once from the arrays of the stage "outlines".

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include <memory>

#include "base/arena.h"
#include "model/blobs_hook.h"
#include "model/leptonica_probe.h"
#include "model/page_call.h"
#include "params.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

namespace tess = tesseract;

// Those of edgblob.cpp, which keeps them to itself.
class Variables {
 public:
  // False if one asks for another rule, or for messages.
  bool Read(std::array<double, 4>& rules) const {
    for (const tess::BoolParam* const other_way : other_ways_) {
      if (other_way == nullptr || *other_way) {
        return false;
      }
    }
    if (limit_ == nullptr || weight_ == nullptr || thin_ == nullptr || boxy_ == nullptr) {
      return false;
    }
    rules = {1.0 * *limit_, 1.0 * *weight_, *thin_, *boxy_};
    return true;
  }

 private:
  template <typename Param>
  static const Param* Find(const char* name, const std::vector<Param*>& all) {
    return tess::ParamUtils::FindParam<Param>(name, all, {});
  }

  const tess::ParamsVectors& all_ = *tess::GlobalParams();
  const std::array<const tess::BoolParam*, 3> other_ways_ = {
      Find("edges_use_new_outline_complexity", all_.bool_params),
      Find("edges_children_fix", all_.bool_params), Find("edges_debug", all_.bool_params)};
  const tess::IntParam* const limit_ = Find("edges_children_count_limit", all_.int_params);
  const tess::IntParam* const weight_ = Find("edges_children_per_grandchild", all_.int_params);
  const tess::DoubleParam* const thin_ = Find("edges_childarea", all_.double_params);
  const tess::DoubleParam* const boxy_ = Find("edges_boxarea", all_.double_params);
};

bool DistancesAreAsKnown() {
  LeptonicaProbe probe(45, 40);
  probe.Add(pixDistanceFunction(probe.sample(), 4, 8, L_BOUNDARY_BG));
  return probe.answer() == 0xa6a135a7;
}

bool IsEmptyRectangleOf(Pix* page, tess::BLOCK& block) {
  const tess::TBOX& box = block.pdblk.bounding_box();
  if (block.pdblk.poly_block() != nullptr || box.null_box() || box.left() < 0 || box.bottom() < 0 ||
      box.right() > pixGetWidth(page) || box.top() > pixGetHeight(page) ||
      !block.blob_list()->empty() || !block.reject_blobs()->empty()) {
    return false;
  }
  tess::BLOCK_LINE_IT lines(&block.pdblk);
  for (int y = box.top() - 1; y >= box.bottom(); --y) {
    tess::TDimension length = 0;
    const int start = lines.get_line(static_cast<tess::TDimension>(y), length);
    if (start > box.left() || start + length < box.right()) {
      return false;
    }
  }
  return true;
}

class Shapes {
 public:
  bool Find(Pix* page, const tess::TBOX& box, const std::array<double, 4>& rules) {
    left_ = box.left();
    top_ = box.top();
    PixPtr part;
    if (box.width() < pixGetWidth(page) || box.height() < pixGetHeight(page)) {
      part.reset(pixCreate(box.width(), box.height(), 1));
      if (!part) {
        return false;
      }
      pixRasterop(part.get(), 0, 0, box.width(), box.height(), PIX_SRC, page, left_,
                  pixGetHeight(page) - top_);
      page = part.get();
    }
    return RunArrays("outlines",
                     {ArrayIn("shape", TESSOCL_INTS, ShapeOf(page)),
                      ArrayIn("rules", TESSOCL_DOUBLES, rules),
                      PixelsIn(page, PageImages::OfThisThread().NumberOf(page))},
                     {ArrayOut("outlines", TESSOCL_INTS, outlines_),
                      ArrayOut("steps", TESSOCL_BYTES, steps_),
                      ArrayOut("blobs", TESSOCL_WORDS, blobs_)}) &&
           FitTogether();
  }

  void MakeObjects(tess::TO_BLOCK& block) const {
    const Arena arena(2 * (outlines_.size() + blobs_.size()),
                      steps_.size() + outlines_.size() * sizeof(tess::C_OUTLINE) +
                          blobs_.size() * (sizeof(tess::C_BLOB) + sizeof(tess::BLOBNBOX)));
    std::vector<tess::C_OUTLINE*> made;
    made.reserve(outlines_.size());
    std::vector<tess::C_BLOB*> white_ones;
    std::array<tess::BLOBNBOX_IT, 2> lists = {&block.blobs, &block.noise_blobs};
    const uint8_t* steps = steps_.data();
    const TessOclMeasures* measures = blobs_.data();
    for (const TessOclOutline& outline : outlines_) {
      const tess::TBOX box(At(outline.box.left, outline.box.bottom),
                           At(outline.box.right, outline.box.top));
      made.push_back(new tess::C_OUTLINE(box, At(outline.start_x, outline.box.top), steps,
                                         static_cast<int16_t>(outline.length)));
      steps += StepBytes(outline);
      if (outline.parent >= 0) {
        tess::C_OUTLINE_IT(made[outline.parent]->child()).add_to_end(made.back());
        continue;
      }
      auto* const shape = new tess::C_BLOB(made.back());
      auto* const blob = new tess::BLOBNBOX(shape, box, std::abs(measures->area));
      blob->set_owns_cblob(true);
      blob->set_horz_stroke_width(measures->horizontal_stroke);
      blob->set_vert_stroke_width(measures->vertical_stroke);
      lists[measures->rejected != 0 ? 1 : 0].add_after_then_move(blob);
      if (measures++->area < 0) {
        white_ones.push_back(shape);
      }
    }
    for (tess::C_BLOB* const shape : white_ones) {
      shape->CheckInverseFlagAndDirection();
    }
  }

 private:
  static size_t StepBytes(const TessOclOutline& outline) { return (outline.length + 15) / 16 * 4; }

  tess::ICOORD At(int x, int row) const {
    return {static_cast<tess::TDimension>(left_ + x), static_cast<tess::TDimension>(top_ - row)};
  }

  // The arrays may come from another process.
  bool FitTogether() const {
    size_t bytes = 0;
    size_t blobs = 0;
    for (const TessOclOutline& outline : outlines_) {
      if (outline.length < 1 || outline.length > tess::C_OUTLINE::kMaxOutlineLength ||
          outline.parent >= &outline - outlines_.data()) {
        return false;
      }
      bytes += StepBytes(outline);
      blobs += outline.parent < 0 ? 1 : 0;
    }
    return bytes == steps_.size() && blobs == blobs_.size();
  }

  int left_ = 0;
  int top_ = 0;
  std::vector<TessOclOutline> outlines_;
  std::vector<uint8_t> steps_;
  std::vector<TessOclMeasures> blobs_;
};

void AddOutlines(Digest& digest, tess::C_OUTLINE_LIST* outlines) {
  tess::C_OUTLINE_IT it(outlines);
  digest.Add(it.length());
  for (it.mark_cycle_pt(); !it.cycled_list(); it.forward()) {
    tess::C_OUTLINE& outline = *it.data();
    const tess::TBOX& box = outline.bounding_box();
    digest.Add(box.left(), box.bottom(), box.right(), box.top(), outline.start_pos().x(),
               outline.start_pos().y(), outline.flag(tess::COUT_INVERSE));
    for (int step = 0; step < outline.pathlength(); ++step) {
      digest.Add(static_cast<uint8_t>(outline.chain_code(step)));
    }
    AddOutlines(digest, outline.child());
  }
}

}  // namespace

bool FindBlobs(Pix* page, tess::BLOCK_LIST* blocks, tess::TO_BLOCK_LIST* to_blocks) {
  static const Variables variables;
  std::array<double, 4> rules{};
  if (Table() == nullptr || !TESSOCL_SHORTCUT("hooks/outlines").On(DistancesAreAsKnown) ||
      !IsBinary(page) || !variables.Read(rules)) {
    return false;
  }
  std::vector<std::pair<tess::BLOCK*, Shapes>> found;
  tess::BLOCK_IT block(blocks);
  for (block.mark_cycle_pt(); !block.cycled_list(); block.forward()) {
    Shapes& shapes = found.emplace_back(block.data(), Shapes()).second;
    if (!IsEmptyRectangleOf(page, *block.data()) ||
        !shapes.Find(page, block.data()->pdblk.bounding_box(), rules)) {
      return false;
    }
  }
  tess::TO_BLOCK_IT to_block(to_blocks);
  for (const auto& [own_block, shapes] : found) {
    to_block.add_after_then_move(new tess::TO_BLOCK(own_block));
    shapes.MakeObjects(*to_block.data());
  }
  TESSOCL_SHORTCUT("hooks/outlines").Take();
  return true;
}

uint64_t DigestOfShapes(tess::TO_BLOCK_LIST* to_blocks) {
  Digest digest;
  tess::TO_BLOCK_IT block(to_blocks);
  for (block.mark_cycle_pt(); !block.cycled_list(); block.forward()) {
    tess::TO_BLOCK& own = *block.data();
    for (auto* const list : {&own.blobs, &own.noise_blobs, &own.small_blobs, &own.large_blobs}) {
      tess::BLOBNBOX_IT it(list);
      digest.Add(it.length());
      for (it.mark_cycle_pt(); !it.cycled_list(); it.forward()) {
        const tess::BLOBNBOX& blob = *it.data();
        digest.Add(blob.bounding_box().area(), blob.base_char_top(), blob.enclosed_area(),
                   blob.horz_stroke_width(), blob.vert_stroke_width());
        AddOutlines(digest, it.data()->cblob()->out_list());
      }
    }
  }
  return digest.value();
}

}  // namespace tessocl::glue
