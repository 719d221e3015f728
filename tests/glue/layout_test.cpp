// SPDX-License-Identifier: Apache-2.0
//
// The glue's pitch cells, rule edges and scaling against the code that they stand in for.

#include <allheaders.h>
#include <gtest/gtest.h>

#include <random>
#include <tuple>
#include <vector>

#include "base/pix_ptr.h"
#include "layout/pitch_cells_hook.h"
#include "layout/rule_edges.h"
#include "register/shortcut.h"
#include "tabfind.h"
#include "topitch.h"
#include "tovars.h"

namespace tessocl {
namespace {

namespace tess = tesseract;
using glue::PixPtr;

class Bulk : public testing::Test {
 protected:
  int16_t Between(int least, int most) {
    return static_cast<int16_t>(least + random_() % (most - least + 1));
  }

  PixPtr Noise(int width, int height, int depth, int thinning) {
    PixPtr pix(pixCreate(width, height, depth));
    for (int i = pixGetWpl(pix.get()) * height; i-- > 0;) {
      uint32_t& word = pixGetData(pix.get())[i];
      word = random_();
      for (int more = 0; more < std::abs(thinning); ++more) {
        word = thinning > 0 ? word & random_() : word | random_();
      }
    }
    return pix;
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
    return std::tuple(deviation, occupied, through_ink, places);
  }

  float deviation = 0;
  int16_t occupied = 0;
  int16_t through_ink = 0;
  tess::ICOORDELT_LIST cuts;
};

TEST_F(Bulk, PitchCellsAreTesseracts) {
  TESSOCL_SHORTCUT("hooks/pitch").Set(false);
  tess::C_BLOB blob;
  tess::TO_ROW row;
  tess::BLOBNBOX_IT(row.blob_list()).add_to_end(new tess::BLOBNBOX(&blob));
  for (int round = 0; round < 600; ++round) {
    const int16_t left = Between(-300, 300);
    const int16_t right = Between(left + 1, left + (round % 4 == 0 ? 30 : 700));
    const float pitch = Between(8, round % 8 == 1 ? 249 : 60) / 2.0F;
    tess::STATS projection(left, right);
    for (int x = left + Between(0, 3), gap = 0; x <= right; x += gap) {
      for (int ink = Between(1, static_cast<int>(pitch) * (1 + round % 3)); ink > 0; --ink) {
        projection.add(x++, Between(round % 5 == 0 ? -1 : 1, round % 2 == 0 ? 3 : 40));
      }
      gap = Between(0, static_cast<int>(pitch));
    }
    row.xheight = Between(2, 50);
    Cells theirs;
    theirs.deviation =
        tess::compute_pitch_sd2(&row, &projection, left, right, pitch, theirs.occupied,
                                theirs.through_ink, &theirs.cuts, false, 0, 0);
    for (const bool wide : {false, true}) {
      Cells ours;
      const auto scale = static_cast<float>(row.xheight * tess::textord_projection_scale);
      ours.deviation = glue::CutIntoCells({projection, left, right, pitch, scale, 0.75,
                                           tess::textord_balance_factor, wide},
                                          &ours.occupied, &ours.through_ink, &ours.cuts)
                           .value_or(-1);
      ASSERT_EQ(ours.All(), theirs.All()) << "round " << round;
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
    const glue::RuleEdges edges(finder, finder.vertical_skew_, finder.vectors());
    for (int i = 0; i < 200; ++i) {
      tess::BLOBNBOX blob;
      const tess::TBOX where = box(64);
      blob.set_bounding_box(where);
      ASSERT_TRUE(edges.Set(&blob));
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
