// SPDX-License-Identifier: Apache-2.0
//
// The kernels for ruled lines and pictures at their bounds. stages_test.cpp has their usual work.

#include <gtest/gtest.h>

#include "engine.h"
#include "layout/rules.h"
#include "layout/sample_page.h"
#include "support/device.h"

namespace tessocl::shapes {
namespace {

void Paint(Plane& page, const Box& box) {
  ForEachWordOf(box, [&](int column, int row, uint32_t bits) { page.Row(row)[column] |= bits; });
}

class Shapes : public DeviceTest {
 protected:
  static Engine& engine() {
    static auto& one = *new Engine(TestDevice());
    return one;
  }

  // The vertical lines are that box of the page. Returns the last result.
  static std::vector<char> Run(const char* stage, const Plane& page, const Box& line,
                               std::initializer_list<std::pair<const char*, int32_t>> results) {
    Planes masks = PlanesOf<Declined>({}, page, 1);
    ForEachWordOf(line,
                  [&](int column, int row, uint32_t bits) { masks[0].Add(column, row, bits); });
    StageSample sample(stage);
    AddPage(sample, page);
    sample.AddInput("masks", TESSOCL_WORDS, EntriesOf(masks));
    sample.AddInput("resolution", TESSOCL_INTS, std::vector<int32_t>{10});
    sample.AddInput("axis", TESSOCL_INTS, std::vector<int32_t>{kVertical});
    sample.AddInput("unused", TESSOCL_INTS, std::vector<Box>());
    for (const auto& [name, type] : results) {
      sample.AddResult(name, type);
    }
    engine().Run(sample.call);
    const auto found = sample.results;
    FindArrayStage(stage)->native(sample.call);
    EXPECT_TRUE(found == sample.results);
    return found.back();
  }

  // Whether all of the page goes with its first column.
  static bool ErasesAll(const Plane& page) {
    const std::vector<char> rest =
        Run("erase_rules", page, {0, 0, 1, page.height}, {{"rest", TESSOCL_WORDS}});
    return rest == std::vector<char>(4 * page.size());
  }
};

TEST_F(Shapes, AFillEndsAfterLeptonicasRounds) {
  for (int turns = 77; turns < 84; ++turns) {
    Plane page({200, 9});
    Paint(page, {0, 0, 1, 9});
    Paint(page, {1, 0, 4, 1});
    for (int turn = 0; turn < turns; ++turn) {
      const int x = 4 + 2 * turn;
      Paint(page, {x, 0, x + 1, 9});
      Paint(page, {x - 1, turn % 2 * 8, x, turn % 2 * 8 + 1});
    }
    EXPECT_EQ(ErasesAll(page), turns <= 80) << turns;
  }
}

TEST_F(Shapes, ALongerWayThanALaunchMayTakeIsDeclined) {
  const auto with_way = [](int length) {
    Plane page({8, length});
    Paint(page, {0, 0, 1, length});
    Paint(page, {1, 0, 4, 1});
    Paint(page, {4, 0, 5, length});
    return page;
  };
  EXPECT_TRUE(ErasesAll(with_way(3000)));
  EXPECT_THROW(ErasesAll(with_way(30000)), Declined);
}

TEST_F(Shapes, SoIsALineThatIsTooThickToMeasure) {
  const auto segments = [](int thickness) {
    return Run("find_rules", Plane({90, 250}), {0, 0, thickness, 250}, {{"segments", TESSOCL_INTS}})
               .size() /
           sizeof(TessOclSegment);
  };
  EXPECT_EQ(segments(78), 3U);
  EXPECT_THROW(segments(79), Declined);
}

// The seeds end at 272 pixels. The first round goes down and up beyond that, and the second one
// down.
TEST_F(Shapes, AndAFillThatComesBackFromThePadding) {
  Plane page({277, 256});
  for (const Box& box :
       {Box{96, 0, 272, 96}, Box{272, 50, 277, 51}, Box{276, 50, 277, 200}, Box{274, 200, 276, 201},
        Box{274, 150, 275, 200}, Box{273, 149, 274, 150}, Box{272, 150, 273, 151}}) {
    Paint(page, box);
  }
  EXPECT_EQ(Run("pictures", page, {}, {{"mask", TESSOCL_WORDS}}).size(), 4 * page.size());
  Paint(page, {271, 151, 272, 152});
  StageSample sample("pictures");
  AddPage(sample, page);
  EXPECT_THROW(engine().Run(sample.call), Declined);
}

}  // namespace
}  // namespace tessocl::shapes
