// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "layout/pitch.h"

#include <algorithm>

#include "layout/blob_arrays.h"
#include "pitsync1.h"
#include "register/shortcut.h"
#include "topitch.h"
#include "tovars.h"

namespace tessocl::glue {
namespace {

namespace tess = tesseract;

// A chain's cost, in the statements that FPCUTPT::assign has for it, so that the compiler fuses
// both alike.
double Cost(double bias, double mean, double mean_square) {
  double cost = bias;
  cost *= cost;
  cost += mean_square - mean * mean;
  return cost;
}

int16_t OpinionOf(const tess::TO_ROW& row) {
  static_assert(tess::PITCH_DEF_FIXED == 1 && tess::PITCH_DEF_PROP == 3 &&
                tess::PITCH_CORR_PROP == 6);
  return std::array<int16_t, 7>{0, 2, 1, -2, -1, 1, -1}[row.pitch_decision];
}

}  // namespace

std::optional<TessOclPitchFit> CutIntoCells(const tess::STATS& projection, int left, int right,
                                            float pitch, float x_height,
                                            tess::ICOORDELT_LIST* cuts) {
  if (!StagesApply() || left > right || !cuts->empty() || tess::pitsync_linear_version < 4 ||
      tess::pitsync_linear_version % 4 < 2 || tess::textord_debug_pitch_metric ||
      !TESSOCL_SHORTCUT("hooks/rows").On()) {
    return std::nullopt;
  }
  // The square of the first rounds to the second.
  const volatile double root = 1 + 0x1p-30;
  const volatile double square = 1 + 0x1p-29;
  const std::array<TessOclPitchSearch, 1> search = {
      {{tess::pitsync_joined_edge, tess::textord_balance_factor, pitch,
        static_cast<float>(x_height * tess::textord_projection_scale), static_cast<int16_t>(left),
        static_cast<int16_t>(std::clamp<int>(tess::textord_pitch_range, 0, INT16_MAX)),
        Cost(0, root, square) != 0, Cost(root, 0, -square) != 0}}};
  std::vector<int32_t> piles(right - left + 1);
  for (int x = left; x <= right; ++x) {
    piles[x - left] = projection.pile_count(x);
  }
  std::vector<int32_t> places;
  std::vector<TessOclPitchFit> fit;
  if (!RunArrays("pitch_cells",
                 {ArrayIn("search", TESSOCL_INTS, search), ArrayIn("piles", TESSOCL_INTS, piles)},
                 {ArrayOut("cuts", TESSOCL_INTS, places), ArrayOut("fit", TESSOCL_INTS, fit)}) ||
      places.empty()) {
    return std::nullopt;
  }
  tess::ICOORDELT_IT cut(cuts);
  for (const int32_t x : places) {
    cut.add_after_then_move(new tess::ICOORDELT(static_cast<tess::TDimension>(x), 0));
  }
  TESSOCL_SHORTCUT("hooks/rows").Take();
  return fit[0];
}

PitchVotes::PitchVotes(tess::TO_BLOCK_LIST* blocks) : blocks_(blocks) {
  if (!StagesApply() || tess::textord_debug_pitch_test || tess::textord_debug_pitch_metric ||
      !TESSOCL_SHORTCUT("hooks/rows").On()) {
    return;
  }
  std::vector<TessOclVoter> voters;
  tess::TO_BLOCK_IT block(blocks);
  for (block.mark_cycle_pt(); !block.cycled_list(); block.forward()) {
    const tess::POLY_BLOCK* const outline = block.data()->block->pdblk.poly_block();
    if (outline != nullptr && !outline->IsText()) {
      continue;
    }
    const auto first = static_cast<int32_t>(voters.size());
    tess::TO_ROW_IT rows(block.data()->get_rows());
    for (rows.mark_cycle_pt(); !rows.cycled_list(); rows.forward()) {
      const tess::TO_ROW& row = *rows.data();
      voters.push_back(
          {{row.xheight, row.xheight + row.ascrise}, first, row.all_caps, OpinionOf(row)});
    }
  }
  const std::array<TessOclVoteRules, 1> rules = {
      {{tess::textord_pitch_rowsimilarity, tess::textord_words_veto_power}}};
  if (voters.empty() ||
      !RunArrays("pitch_votes",
                 {ArrayIn("rules", TESSOCL_INTS, rules), ArrayIn("voters", TESSOCL_INTS, voters)},
                 {ArrayOut("fixed", TESSOCL_BYTES, fixed_)})) {
    fixed_.clear();
  }
}

}  // namespace tessocl::glue
