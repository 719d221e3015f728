// SPDX-License-Identifier: Apache-2.0
//
// The flat index and the stage for neighbours against Tesseract's own code, where pages seldom go.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <random>
#include <vector>

#include "common/settings.h"
#include "layout/neighbours.h"
#include "layout/table_parts.h"
#include "register/shortcut.h"
#include "strokewidth.h"

namespace tessocl {
namespace {

namespace tess = tesseract;

class Dice {
 public:
  explicit Dice(int seed) : random_(seed) {}

  int Between(int least, int most) {
    return least + static_cast<int>(random_() % (most - least + 1));
  }
  // Coarse, so that many sides are equal.
  tess::TBOX Box(int page, int longest, int grain) {
    const auto place = [&](int least, int most) {
      return static_cast<tess::TDimension>(Between(least, most) * grain);
    };
    const tess::ICOORD corner{place(-2, page), place(-2, page)};
    return {corner, corner + tess::ICOORD{place(1, longest), place(1, longest)}};
  }

 private:
  std::mt19937 random_;
};

// Searches of every kind, while boxes come, go and move. Gives all that they return, and where.
std::vector<int> SearchesOfAGrid(int seed) {
  Dice dice(seed);
  std::vector<tess::BLOBNBOX> blobs(dice.Between(1, seed % 8 == 0 ? 400 : 40));
  tess::BlobGrid grid(dice.Between(3, 12), {-3, 2}, {80, 90});
  const auto any_blob = [&] { return &blobs[dice.Between(0, static_cast<int>(blobs.size()) - 1)]; };
  const auto insert = [&](tess::BLOBNBOX* blob) {
    const int spread = dice.Between(0, 11);
    grid.InsertBBox(spread > 0, spread > 1, blob);
  };
  for (tess::BLOBNBOX& blob : blobs) {
    blob.set_bounding_box(dice.Box(20, 8, 4));
    insert(&blob);
  }
  std::vector<int> seen;
  for (int round = 0; round < 40; ++round) {
    const int kind = dice.Between(0, 4);
    const bool backwards = dice.Between(0, 1) == 0;
    const bool unique = dice.Between(0, 1) == 0;
    const tess::TBOX box = dice.Box(20, 20, 4);
    const int end = dice.Between(0, 9) == 0 ? box.bottom() - 30 : box.top();
    tess::BlobGridSearch search(&grid);
    search.SetUniqueMode(unique);
    kind == 0   ? search.StartFullSearch()
    : kind == 1 ? search.StartRectSearch(
                      {box.left(), box.bottom(), box.right(), static_cast<tess::TDimension>(end)})
    : kind == 2 ? search.StartSideSearch(box.left(), box.bottom(), end)
    : kind == 3 ? search.StartVerticalSearch(box.bottom(), end, box.left())
                : search.StartRadSearch(box.left(), box.bottom(), dice.Between(0, 5));
    while (tess::BLOBNBOX* const blob = kind == 0   ? search.NextFullSearch()
                                        : kind == 1 ? search.NextRectSearch()
                                        : kind == 2 ? search.NextSideSearch(backwards)
                                        : kind == 3 ? search.NextVerticalSearch(backwards)
                                                    : search.NextRadSearch()) {
      seen.insert(seen.end(),
                  {static_cast<int>(blob - blobs.data()), search.GridX(), search.GridY()});
      switch (dice.Between(0, round % 2 == 0 ? 60 : 6000)) {
        case 0:
          search.RemoveBBox();
          break;
        case 1:
          insert(any_blob());
          break;
        case 2:
          grid.RemoveBBox(any_blob());
          search.RepositionIterator();
          break;
        case 3:
          if (kind != 1 || !unique) {
            any_blob()->set_bounding_box(dice.Box(20, 8, 4));
          }
          break;
        case 4:
          any_blob()->translate_box({static_cast<tess::TDimension>(dice.Between(-9, 19)), 0});
          search.RepositionIterator();
          break;
        default:
          break;
      }
    }
    seen.push_back(-1);
    search.SetUniqueMode(true);
    search.StartRectSearch(
        {box.left(), box.bottom(), box.right(), static_cast<tess::TDimension>(end)});
    while (const tess::BLOBNBOX* const blob = search.NextOfStillRect()) {
      seen.push_back(static_cast<int>(blob - blobs.data()));
    }
  }
  return seen;
}

TEST(Index, AnswersAsTesseractsLists) {
  for (int seed = 0; seed < 200; ++seed) {
    TESSOCL_SHORTCUT("hooks/index").Set(false);
    const std::vector<int> theirs = SearchesOfAGrid(seed);
    TESSOCL_SHORTCUT("hooks/index").Set(true);
    ASSERT_EQ(SearchesOfAGrid(seed), theirs) << "seed " << seed;
  }
}

// The largest grain makes Tesseract's coordinates wrap around.
std::vector<int> FlowsOfAPage(int seed, bool ours) {
  Dice dice(seed);
  const int grain = seed % 4 == 0 ? 600 : dice.Between(1, 5);
  const auto side = static_cast<tess::TDimension>(40 * grain);
  tess::TO_BLOCK block;
  std::vector<tess::BLOBNBOX*> blobs(dice.Between(1, 200));
  for (tess::BLOBNBOX*& blob : blobs) {
    blob = new tess::BLOBNBOX;
    blob->set_bounding_box(dice.Box(40, dice.Between(0, 9) == 0 ? 14 : 3, grain));
    blob->set_left_rule(dice.Between(0, 12) * grain);
    blob->set_right_rule(dice.Between(28, 44) * grain);
    blob->set_horz_stroke_width(static_cast<float>(dice.Between(0, 9)) * 0.75F);
    blob->set_vert_stroke_width(static_cast<float>(dice.Between(0, 4)) * 1.3F);
    blob->set_leader_on_left(dice.Between(0, 30) == 0);
    tess::BLOBNBOX_IT(&block.blobs).add_to_end(blob);
  }
  tess::StrokeWidth grid(dice.Between(1, 4) * grain, {0, 0}, {side, side});
  TESSOCL_SHORTCUT("hooks/grading").Set(ours);
  if (ours) {
    grid.InsertBlobList(&block.blobs);
    EXPECT_TRUE(glue::FindFlows(grid, false, false, false));
  } else {
    grid.FindTextlineDirectionAndFixBrokenCJK(tess::PSM_AUTO, false, &block);
  }
  std::vector<int> found;
  for (const tess::BLOBNBOX* const blob : blobs) {
    for (const auto way : {tess::BND_LEFT, tess::BND_BELOW, tess::BND_RIGHT, tess::BND_ABOVE}) {
      const auto place = std::find(blobs.begin(), blobs.end(), blob->neighbour(way));
      found.insert(found.end(),
                   {static_cast<int>(place - blobs.begin()), blob->good_stroke_neighbour(way)});
    }
    found.insert(found.end(), {blob->horz_possible(), blob->vert_possible()});
  }
  return found;
}

TEST(Neighbours, AreTesseracts) {
  setenv("TESSERACT_OPENCL_MODULE", Getenv("TEST_MODULE").c_str(), 1);
  for (int seed = 0; seed < 100; ++seed) {
    const std::vector<int> theirs = FlowsOfAPage(seed, false);
    ASSERT_EQ(FlowsOfAPage(seed, true), theirs) << "seed " << seed;
  }
}

class TableMerger : public tess::TableFinder {
 public:
  // The boxes that are left of some regions with many copies.
  std::vector<tess::TBOX> Merge(int seed, bool drop_copies, int* entered) {
    Dice dice(seed);
    Init(10, {0, 0}, {200, 200});
    std::vector<tess::TBOX> boxes(dice.Between(1, 8));
    std::generate(boxes.begin(), boxes.end(),
                  [&] { return dice.Box(30, seed % 2 == 0 ? 15 : 40, 5); });
    tess::ColSegment_CLIST regions;
    tess::ColSegment_C_IT region(&regions);
    for (int count = 0; count < 40; ++count) {
      region.add_after_then_move(new tess::ColSegment);
      region.data()->InsertBox(boxes[dice.Between(0, static_cast<int>(boxes.size()) - 1)]);
    }
    if (drop_copies) {
      glue::DropSpareCopies(&regions, {bleft(), tright()});
    }
    *entered = regions.length();
    for (region.move_to_first(), region.mark_cycle_pt(); !region.cycled_list(); region.forward()) {
      table_grid_.InsertBBox(true, true, region.data());
    }
    GridMergeTableRegions();
    boxes.clear();
    tess::ColSegmentGridSearch search(&table_grid_);
    for (search.StartFullSearch(); const tess::ColSegment* table = search.NextFullSearch();) {
      boxes.push_back(table->bounding_box());
    }
    return boxes;
  }
};

TEST(TableRegions, MergeAlikeWithoutTheirSpareCopies) {
  int dropped = 0;
  for (int seed = 0; seed < 2000; ++seed) {
    int all = 0;
    int kept = 0;
    ASSERT_TRUE(TableMerger().Merge(seed, false, &all) == TableMerger().Merge(seed, true, &kept))
        << seed;
    dropped += all - kept;
  }
  EXPECT_GT(dropped, 2000);
}

}  // namespace
}  // namespace tessocl
