// SPDX-License-Identifier: Apache-2.0
//
// Tesseract's outlines and blobs, each made once from the arrays of the stage "outlines".

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include <tesseract/publictypes.h>
#include <algorithm>
#include <tuple>

#include "base/arena.h"
#include "model/blobs_hook.h"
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

  // `from_left` changes only the objects' order in memory.
  void MakeObjects(tess::TO_BLOCK& block, bool from_left) {
    if (from_left) {
      std::sort(starts_.begin(), starts_.end());
    }
    const Arena arena(2 * (outlines_.size() + blobs_.size()),
                      steps_.size() + outlines_.size() * sizeof(tess::C_OUTLINE) +
                          blobs_.size() * (sizeof(tess::C_BLOB) + sizeof(tess::BLOBNBOX)));
    std::vector<tess::C_OUTLINE*> made(outlines_.size());
    std::vector<tess::BLOBNBOX*> blobs(blobs_.size());
    for (const auto& [left, index, steps, number] : starts_) {
      const TessOclOutline& outline = outlines_[index];
      const tess::TBOX box(At(outline.box.left, outline.box.bottom),
                           At(outline.box.right, outline.box.top));
      made[index] = new tess::C_OUTLINE(box, At(outline.start_x, outline.box.top), &steps_[steps],
                                        static_cast<int16_t>(outline.length));
      if (outline.parent < 0) {
        const TessOclMeasures& measures = blobs_[number];
        auto* const shape = new tess::C_BLOB(made[index]);
        auto* const blob = blobs[number] = new tess::BLOBNBOX(shape, box, std::abs(measures.area));
        blob->set_owns_cblob(true);
        blob->set_horz_stroke_width(measures.horizontal_stroke);
        blob->set_vert_stroke_width(measures.vertical_stroke);
      }
    }
    for (size_t i = 0; i < made.size(); ++i) {
      if (outlines_[i].parent >= 0) {
        tess::C_OUTLINE_IT(made[outlines_[i].parent]->child()).add_to_end(made[i]);
      }
    }
    std::array<tess::BLOBNBOX_IT, 2> lists = {&block.blobs, &block.noise_blobs};
    for (size_t i = 0; i < blobs.size(); ++i) {
      lists[blobs_[i].rejected != 0 ? 1 : 0].add_after_then_move(blobs[i]);
      if (blobs_[i].area < 0) {
        blobs[i]->cblob()->CheckInverseFlagAndDirection();
      }
    }
  }

 private:
  tess::ICOORD At(int x, int row) const {
    return {static_cast<tess::TDimension>(left_ + x), static_cast<tess::TDimension>(top_ - row)};
  }

  // The arrays may come from another process.
  bool FitTogether() {
    size_t bytes = 0;
    uint32_t blobs = 0;
    starts_.reserve(outlines_.size());
    for (const TessOclOutline& outline : outlines_) {
      const auto index = static_cast<int>(starts_.size());
      if (outline.length < 1 || outline.length > tess::C_OUTLINE::kMaxOutlineLength ||
          outline.parent >= index) {
        return false;
      }
      starts_.emplace_back(outline.box.left, index, bytes, blobs);
      bytes += (outline.length + 15) / 16 * 4;
      blobs += outline.parent < 0 ? 1 : 0;
    }
    return bytes == steps_.size() && blobs == blobs_.size();
  }

  int left_ = 0;
  int top_ = 0;
  std::vector<TessOclOutline> outlines_;
  std::vector<uint8_t> steps_;
  std::vector<TessOclMeasures> blobs_;
  // For each outline: its left side, its index, and those of its first step and of its blob.
  std::vector<std::tuple<int, int, size_t, uint32_t>> starts_;
};

// Tesseract then walks all blobs from left to right, dozens of times. On a screened page they are
// too many for the caches, unless they lie in that order.
bool ReadsFromLeft(const tess::ParamsVectors& engine) {
  const auto* const mode =
      tess::ParamUtils::FindParam<tess::IntParam>("tessedit_pageseg_mode", {}, engine.int_params);
  return mode != nullptr && *mode != tess::PSM_SINGLE_BLOCK &&
         !tess::PSM_BLOCK_FIND_ENABLED(*mode) && !tess::PSM_OSD_ENABLED(*mode) &&
         !tess::PSM_SPARSE(*mode);
}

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

bool FindBlobs(Pix* page, tess::BLOCK_LIST* blocks, tess::TO_BLOCK_LIST* to_blocks,
               const tess::ParamsVectors& engine) {
  static const Variables variables;
  std::array<double, 4> rules{};
  if (Table() == nullptr ||
      !TESSOCL_SHORTCUT("hooks/outlines").On([] { return LeptonicaIsAsKnown("outlines"); }) ||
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
  for (auto& [own_block, shapes] : found) {
    to_block.add_after_then_move(new tess::TO_BLOCK(own_block));
    shapes.MakeObjects(*to_block.data(), ReadsFromLeft(engine));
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
