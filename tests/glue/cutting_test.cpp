// SPDX-License-Identifier: Apache-2.0
//
// The lines that the module cuts, against Leptonica's pixels and Tesseract's levels.

#include <allheaders.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "common/settings.h"
#include "lines/cut_lines.h"

namespace tessocl::glue {
namespace {

class Cutting : public testing::TestWithParam<int> {
 protected:
  static constexpr int kSide = 420;

  void SetUp() override {
    setenv("TESSERACT_OPENCL_MODULE", Getenv("TEST_MODULE").c_str(), 1);
    std::generate_n(pixGetData(page_.get()), pixGetWpl(page_.get()) * kSide,
                    [this] { return random_() % 3 == 0 ? random_() : 0xf0f0f0f0; });
    if (GetParam() == 32 && !ModuleCuts(page_.get())) {
      GTEST_SKIP() << "this Leptonica makes other greys of colours";
    }
  }

  int Below(int end) { return static_cast<int>(random_() % end); }

  // Returns whether the module took the line.
  bool Compare(const LineBox& box, int height, bool integer) {
    const std::vector<CutLine> ours = CutInModule(page_.get(), {box}, height, integer);
    if (ours.empty() || !ours[0].grey) {
      return false;
    }
    SCOPED_TRACE(testing::PrintToString(std::vector{box.width, box.height, box.turns, height}));
    const CutLine theirs = CutInLibraries(page_.get(), box, height, integer);
    l_int32 same = 0;
    pixEqual(ours[0].grey.get(), theirs.grey.get(), &same);
    EXPECT_TRUE(same);
    EXPECT_TRUE(ours[0].levels == theirs.levels || ours[0].levels == Levels{});
    return ours[0].levels[0] != 0;
  }

  std::mt19937 random_{1};
  const PixPtr page_{pixCreate(kSide, kSide, GetParam())};
};

TEST_P(Cutting, GivesTheLibrariesLinesAtEveryHeight) {
  const int rounds = Getenv("TEST_SLOW").empty() ? 3 : 100;
  int taken = 0;
  for (int round = 0; round < rounds; ++round) {
    for (int thick = 1; thick < 380 && !HasFailure(); ++thick) {
      // Every third round has lines of a few columns.
      const int length = 1 + Below(round % 3 == 0 ? thick / 3 + 4 : std::min(6 * thick, kSide));
      const int turns = Below(4);
      LineBox box = {
          0, 0, turns % 2 == 0 ? length : thick, turns % 2 == 0 ? thick : length, turns, Below(2)};
      box.left = round % 2 == 0 ? Below(kSide - box.width + 1) : kSide - box.width;
      box.top = round % 2 == 0 ? Below(kSide - box.height + 1) : kSide - box.height;
      taken += Compare(box, std::array{36, 48, 36, 35, 14}[round % 5], Below(2) == 0) ? 1 : 0;
    }
  }
  EXPECT_GT(taken, 230 * rounds);
}

TEST_P(Cutting, TakesBlankLines) {
  EXPECT_TRUE(ModuleCuts(page_.get()));
  pixClearAll(page_.get());
  EXPECT_TRUE(Compare({0, 0, 100, 40, 0, 0}, 36, true));
  EXPECT_TRUE(Compare({0, 0, 100, 40, 0, 1}, 36, false));
}

INSTANTIATE_TEST_SUITE_P(Depths, Cutting, testing::Values(1, 8, 32));

}  // namespace
}  // namespace tessocl::glue
