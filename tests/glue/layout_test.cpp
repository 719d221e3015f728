// SPDX-License-Identifier: Apache-2.0
//
// The glue's rows and rule edges against the code that they stand in for.

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <tuple>
#include <type_traits>
#include <vector>

#include "common/settings.h"
#include "layout/outline_limits.h"
#include "layout/pitch.h"
#include "layout/tab_stops.h"
#include "register/shortcut.h"
#include "tabfind.h"
#include "topitch.h"
#include "tovars.h"

namespace tessocl {
namespace {

namespace tess = tesseract;

class Bulk : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    setenv("TESSERACT_OPENCL_MODULE", Getenv("TEST_MODULE").c_str(), 1);
  }

  int16_t Between(int least, int most) {
    return static_cast<int16_t>(least + random_() % (most - least + 1));
  }

 private:
  std::mt19937 random_{1};
};

struct Cells {
  auto All() {
    std::vector<int> places;
    tess::ICOORDELT_IT it(&cuts);
    for (it.mark_cycle_pt(); !it.cycled_list(); it.forward()) {
      places.push_back(it.data()->x());
    }
    return std::tuple(pitch, deviation, occupied, through_ink, places);
  }

  float pitch = 0;
  float deviation = 0;
  float occupied = 0;
  int16_t through_ink = 0;
  tess::ICOORDELT_LIST cuts;
};

TEST_F(Bulk, PitchCellsAreTesseracts) {
  tess::C_BLOB blob;
  tess::TO_ROW row;
  tess::BLOBNBOX_IT(row.blob_list()).add_to_end(new tess::BLOBNBOX(&blob));
  for (int round = 0; round < 600; ++round) {
    const int16_t left = Between(-300, 300);
    const int16_t right = Between(left + 1, left + (round % 4 == 0 ? 30 : 700));
    const float pitch = Between(2, round % 8 == 1 ? 245 : 60) / 2.0F;
    tess::STATS projection(left, right);
    for (int x = left + Between(0, 3), gap = 0; x <= right; x += gap) {
      for (int ink = Between(1, static_cast<int>(pitch) * (1 + round % 3)); ink > 0; --ink) {
        projection.add(x++, Between(round % 5 == 0 ? -1 : 1, round % 2 == 0 ? 3 : 40));
      }
      gap = Between(0, static_cast<int>(pitch));
    }
    row.xheight = Between(2, 50);
    TESSOCL_SHORTCUT("hooks/rows").Set(false);
    Cells theirs;
    theirs.pitch = pitch;
    theirs.deviation =
        tess::tune_row_pitch(&row, &projection, left, right, 0, theirs.pitch, theirs.occupied,
                             theirs.through_ink, &theirs.cuts, false);
    TESSOCL_SHORTCUT("hooks/rows").Set(true);
    Cells ours;
    const auto fit = glue::CutIntoCells(projection, left, right, pitch, row.xheight, &ours.cuts)
                         .value_or(TessOclPitchFit{0, -1, 0, 0});
    ours.pitch = fit.pitch;
    ours.deviation = fit.deviation;
    ours.occupied = fit.occupied_cells;
    ours.through_ink = fit.cuts_through_ink;
    ASSERT_EQ(ours.All(), theirs.All()) << "round " << round;
  }
}

TEST_F(Bulk, RowProjectionsAreTesseracts) {
  for (int round = 0; round < 100; ++round) {
    tess::TO_ROW row;
    for (int left = Between(1, 9); left > 0; --left) {
      // A staircase, and the same turned around. Its length need not fill its bytes.
      const int turn = 32 * Between(0, 3);
      std::vector<tess::DIR128> steps(Between(1, 9), tess::DIR128(turn));
      for (int i = Between(0, 30); i > 0; --i) {
        steps.emplace_back(turn + 32 * Between(0, 1));
      }
      steps.insert(steps.end(), Between(1, 9), tess::DIR128(turn + 32));
      std::vector<tess::DIR128> back(steps.size());
      std::transform(steps.begin(), steps.end(), back.begin(),
                     [](tess::DIR128 step) { return step + 64; });
      steps.insert(steps.end(), back.begin(), back.end());
      auto* const blob = new tess::BLOBNBOX(new tess::C_BLOB(new tess::C_OUTLINE(
          {Between(-50, 50), Between(-50, 50)}, steps.data(), static_cast<int16_t>(steps.size()))));
      blob->set_owns_cblob(true);
      tess::BLOBNBOX_IT(row.blob_list()).add_to_end(blob);
    }
    const auto piles = [&] {
      std::vector<int> all;
      for (int x = row.projection_left; x < row.projection_right; ++x) {
        all.push_back(row.projection.pile_count(x));
      }
      return all;
    };
    TESSOCL_SHORTCUT("hooks/rows").Set(false);
    row.compute_vertical_projection();
    const std::vector<int> theirs = piles();
    row.projection.clear();
    ASSERT_TRUE(glue::ProjectRow(&row));
    ASSERT_EQ(piles(), theirs) << "round " << round;
  }
}

// From 5.5.3 on, the function does not take the row's block.
template <typename Fix>
void FixPitch(Fix fix, tess::TO_ROW* row, [[maybe_unused]] tess::TO_BLOCK* block,
              tess::TO_BLOCK_LIST* blocks, int number) {
  if constexpr (std::is_invocable_v<Fix, tess::TO_ROW*, tess::TO_BLOCK_LIST*, int, int>) {
    fix(row, blocks, 0, number);
  } else {
    fix(row, block, blocks, 0, number);
  }
}

TEST_F(Bulk, OnlyRowsThatGetAFixedPitchAskTheOthers) {
  TESSOCL_SHORTCUT("hooks/rows").Set(true);
  for (int round = 0; round < 200; ++round) {
    tess::BLOCK text;
    tess::TO_BLOCK_LIST blocks;
    std::vector<std::tuple<tess::TO_ROW*, tess::TO_BLOCK*, int>> rows;
    for (int number = 1, count = Between(1, 6); number <= count; ++number) {
      auto* const block = new tess::TO_BLOCK(&text);
      tess::TO_BLOCK_IT(&blocks).add_to_end(block);
      for (int left = Between(0, 20); left > 0; --left) {
        auto* const row = new tess::TO_ROW;
        row->xheight = Between(22, 28);
        row->ascrise = Between(0, 9);
        row->all_caps = Between(0, 3) == 0;
        row->fixed_pitch = 20;
        row->pitch_decision = static_cast<tess::PITCH_TYPE>(Between(0, 6));
        tess::TO_ROW_IT(block->get_rows()).add_to_end(row);
        rows.emplace_back(row, block, number);
      }
    }
    glue::PitchVotes votes(&blocks);
    for (const auto& [row, block, number] : rows) {
      FixPitch(tess::fix_row_pitch, row, block, &blocks, number);
      ASSERT_EQ(votes.BlocksToAsk() == &blocks, row->pitch_decision == tess::PITCH_CORR_FIXED)
          << "round " << round;
    }
  }
}

struct Finder : tess::TabFind {
  using TabFind::TabFind;
  using TabFind::vectors;
  using TabFind::vertical_skew_;
};

TEST_F(Bulk, RuleEdgesAreTesseracts) {
  for (int round = 0; round < 40; ++round) {
    const auto box = [&](int height) {
      const tess::ICOORD corner(Between(-20, 900), Between(-20, 900));
      return tess::TBOX(corner, corner + tess::ICOORD(Between(1, 40), Between(1, height)));
    };
    std::vector<tess::BLOBNBOX> blobs(Between(8, 300));
    tess::TabVector_LIST lines;
    for (tess::BLOBNBOX& blob : blobs) {
      blob.set_bounding_box(box(300));
      tess::TabVector_IT(&lines).add_to_end(
          new tess::TabVector(tess::TabVector(), tess::TA_SEPARATOR, tess::ICOORD(0, 1), &blob));
    }
    Finder finder(20, {0, 0}, {900, 900}, &lines, Between(-20, 20) * (round % 4), 1000, 300);
    // Lines that lean their own way are met out of order.
    tess::TabVector_IT line(finder.vectors());
    for (line.mark_cycle_pt(); !line.cycled_list(); line.forward()) {
      line.data()->set_endpt(line.data()->endpt() + tess::ICOORD(Between(-40, 40), 0));
    }
    tess::BLOBNBOX_LIST asked;
    tess::BLOBNBOX_IT next(&asked);
    for (int i = 0; i < 200; ++i) {
      next.add_after_then_move(new tess::BLOBNBOX);
      next.data()->set_bounding_box(box(i % 8 == 0 ? 500 : 64));
    }
    ASSERT_TRUE(glue::SetRuleEdges(finder, finder.vertical_skew_, finder.vectors(), &asked));
    for (next.mark_cycle_pt(); !next.cycled_list(); next.forward()) {
      const tess::BLOBNBOX& blob = *next.data();
      const tess::TBOX& where = blob.bounding_box();
      for (const bool crossing : {false, true}) {
        ASSERT_EQ(crossing ? blob.left_crossing_rule() : blob.left_rule(),
                  finder.LeftEdgeForBox(where, crossing, false));
        ASSERT_EQ(crossing ? blob.right_crossing_rule() : blob.right_rule(),
                  finder.RightEdgeForBox(where, crossing, false));
      }
    }
  }
}

}  // namespace
}  // namespace tessocl
