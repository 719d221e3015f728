// SPDX-License-Identifier: Apache-2.0
//
// Each stage on the device against its twin on the host.

#include <algorithm>
#include <numeric>

#include "image/fixture.h"

namespace tessocl {
namespace {

using Pack = ImageTest;
using Grey = ImageTest;
using Histogram = ImageTest;
using Threshold = ImageTest;
using TiledOtsu = ImageTest;
using Sauvola = ImageTest;

ImageJob Job(const char* stage, int width, int height, int depth) {
  return WithDepth(TypicalJob(stage, width, height), depth);
}

ImageJob RandomRectangle(Dice& dice, const ImageJob& job) {
  const int left = dice.Between(0, job.width - 1);
  const int top = dice.Between(0, job.height - 1);
  const int width = dice.Between(1, job.width - left);
  return WithRectangle(job, left, top, width, dice.Between(1, job.height - top));
}

TEST_F(Pack, RowsOfAnyStride) {
  for (const int depth : {24, 32}) {
    for (int extra = 0; extra < 9; ++extra) {
      ImageJob job = Job("pack", 37, 11, depth);
      job.stride += extra;
      Check(job, extra);
    }
  }
}

TEST_F(Pack, OnOclgrind) {
  Check(Job("pack", 35, 5, 24));
  Check(Job("pack", 1, 1, 32));
}

TEST_F(Grey, EveryColour) {
  const ImageJob job = Job("grey", 4096, 4096, 32);
  Words colours = Filled(job, 0);
  for (uint32_t i = 0; i < colours.size(); ++i) {
    colours[i] = i << 8 | i % 251;
  }
  Check(job, colours);
}

TEST_F(Grey, RectanglesAtAnyOffset) {
  Dice dice(1);
  for (int i = 0; i < 40; ++i) {
    Check(RandomRectangle(dice, Job("grey", 101, 33, 32)), i);
  }
}

TEST_F(Grey, OnOclgrind) {
  Check(WithRectangle(Job("grey", 41, 9, 32), 3, 1, 38, 8));
}

// The threshold of noise moves with any pixel that is counted wrongly.
TEST_F(Histogram, CountsOnlyTheRectangle) {
  const ImageJob job = WithRectangle(Job("threshold", 300, 200, 8), 8, 9, 252, 170);
  Words source = Dice(1).Noise(job);
  std::fill_n(source.begin(), 9 * job.stride / 4, 0);
  Check(job, source);
}

TEST_F(Histogram, NoiseInOneToFourChannels) {
  Dice dice(2);
  for (const int depth : {8, 16, 24, 32}) {
    const ImageJob job = Job("threshold", 403, 129, depth);
    Check(job, dice.Noise(job));
  }
}

TEST_F(Threshold, RectanglesAtAnyOffset) {
  Dice dice(3);
  for (int i = 0; i < 120; ++i) {
    Check(RandomRectangle(dice, Job("threshold", 150, 41, 8 + i % 4 * 8)), i);
  }
}

TEST_F(Threshold, LightTextAndChannelsThatDisagree) {
  const ImageJob job = Job("threshold", 200, 150, 32);
  for (const uint32_t inverted : {0xffffffffU, 0xff000000U, 0x00ff00ffU}) {
    Words source = SampleSource(job, 4);
    for (uint32_t& word : source) {
      word ^= inverted;
    }
    Check(job, source);
  }
}

TEST_F(Threshold, OnOclgrind) {
  Check(WithRectangle(Job("threshold", 40, 7, 32), 5, 1, 35, 6));
  Check(Job("threshold", 33, 3, 8));
}

TEST_F(TiledOtsu, AnyTileSmoothingAndScoreFraction) {
  Dice dice(8);
  for (int i = 0; i < 60; ++i) {
    const int width = dice.Between(1, 300);
    const int height = dice.Between(1, 200);
    const int tile = dice.Between(16, 120);
    const ImageJob job =
        WithFactor(WithSizes(TypicalJob("tiled_otsu", width, height), tile, dice.Between(0, 4)),
                   std::array{0.1F, 0.0F, 0.5F, 1.0F, 2.5F, -0.3F}[i / 2 % 6]);
    Check(job, i % 2 == 0 ? SampleSource(job, i) : dice.Noise(job));
  }
}

// Without a score fraction, the threshold depends on the last bit of each score.
TEST_F(TiledOtsu, RoundsAsLeptonicaInThousandsOfTiles) {
  Dice dice(9);
  const ImageJob job = WithFactor(WithSizes(TypicalJob("tiled_otsu", 1024, 1024), 16), 0);
  Check(job, dice.Noise(job));
  Check(job, 9U);
}

TEST_F(TiledOtsu, ATileWithMorePixelsThanAFloatCounts) {
  const ImageJob job = WithSizes(TypicalJob("tiled_otsu", 4200, 4200), 5000);
  Words source = Filled(job, 0xf0f0f0f0);
  const Words noise = Dice(10).Noise(TypicalJob("tiled_otsu", 4200, 100));
  std::copy(noise.begin(), noise.end(), source.begin());
  Check(job, source);
}

TEST_F(TiledOtsu, OnOclgrind) {
  Check(WithSizes(TypicalJob("tiled_otsu", 35, 33), 16, 1));
}

TEST_F(Sauvola, AnyWindowAndFactor) {
  Dice dice(11);
  for (int i = 0; i < 72; ++i) {
    const int width = dice.Between(7, 300);
    const int height = dice.Between(7, 200);
    const int widest = (std::min(width, height) - 3) / 2;
    const ImageJob job = WithFactor(WithSizes(TypicalJob("sauvola", width, height),
                                              i % 5 == 0 ? widest : dice.Between(2, widest)),
                                    std::array{0.34F, 0.0F, 0.05F, 1.0F, 3.7F, 1e6F}[i / 2 % 6]);
    Check(job, i % 2 == 0 ? SampleSource(job, i) : dice.Noise(job));
  }
}

// The mean is then whole, and a truncated product may land on either side of it.
TEST_F(Sauvola, FlatImagesOfEveryGrey) {
  for (uint32_t grey = 0; grey < 256; ++grey) {
    Check(WithSizes(TypicalJob("sauvola", 90, 90), 2 + static_cast<int>(grey) % 41),
          Filled(TypicalJob("sauvola", 90, 90), grey * 0x01010101));
  }
}

TEST_F(Sauvola, TheLargestVariance) {
  const ImageJob job = TypicalJob("sauvola", 200, 120);
  Check(job, Filled(job, 0x00ff00ff));
}

TEST_F(Sauvola, WindowsWhoseSumsExceed32Bits) {
  Check(WithSizes(TypicalJob("sauvola", 803, 811), 400));
  if (SlowTests()) {
    const ImageJob job = WithSizes(TypicalJob("sauvola", 4097, 4100), 2047);
    Check(job);
    Check(job, Filled(job, 0xffffffff));
  }
}

TEST_F(Sauvola, OnOclgrind) {
  Check(WithSizes(TypicalJob("sauvola", 35, 37), 4));
  Check(WithSizes(TypicalJob("sauvola", 7, 7), 2));
}

// Every stage, at each depth that it takes. Sauvola needs 7 pixels a side.
std::vector<ImageJob> AllJobs(int width, int height) {
  std::vector<ImageJob> jobs;
  for (const ImageStage* const stage : ImageStages()) {
    if (stage != FindImageStage("sauvola") || std::min(width, height) >= 7) {
      jobs.push_back(TypicalJob(*stage, width, height, 200));
    }
  }
  jobs.push_back(Job("pack", width, height, 32));
  for (const int depth : {8, 16, 24}) {
    jobs.push_back(Job("threshold", width, height, depth));
  }
  return jobs;
}

class AllStages : public ImageTest {
 protected:
  static void CheckAll(int width, int height) {
    for (const ImageJob& job : AllJobs(width, height)) {
      Check(job, width);
    }
  }
};

class EachStage : public ImageTest, public testing::WithParamInterface<const ImageStage*> {};

TEST_P(EachStage, OnOclgrind) {
  Check(TypicalJob(*GetParam(), 35, 17, 50));
}

INSTANTIATE_TEST_SUITE_P(Stages, EachStage, testing::ValuesIn(ImageStages()),
                         [](const auto& info) { return info.param->name; });

TEST_F(AllStages, EveryWidthFrom1To130) {
  for (int width = 1; width <= 130; ++width) {
    CheckAll(width, 9);
  }
}

TEST_F(AllStages, PagesThatTheOldCodeSheared) {
  CheckAll(1721, 1238);
  CheckAll(2048, 1024);
}

TEST_F(AllStages, BlankBlackAndThinImages) {
  for (const auto& [width, height] : {std::pair{1, 1}, {77, 1}, {1, 77}, {64, 64}, {99, 40}}) {
    CheckAll(width, height);
    for (const ImageJob& job : AllJobs(width, height)) {
      Check(job, Filled(job, 0));
      Check(job, Filled(job, 0xffffffff));
    }
  }
}

TEST_F(AllStages, SmallPageAfterLargeAndTheReverse) {
  for (const int side : {600, 20, 600, 333, 334, 8, 700}) {
    CheckAll(side, side + 3);
  }
}

TEST_F(AllStages, TheLongestSides) {
  CheckAll(1, TESSOCL_MAX_SIDE);
  CheckAll(TESSOCL_MAX_SIDE, 1);
  CheckAll(7, TESSOCL_MAX_SIDE);
  CheckAll(TESSOCL_MAX_SIDE, 7);
}

TEST_F(AllStages, AHugePage) {
  const int side = SlowTests() ? 20000 : 1500;
  for (const ImageStage* const stage : ImageStages()) {
    Check(TypicalJob(*stage, side, side));
  }
  if (SlowTests()) {
    Check(Job("threshold", TESSOCL_MAX_SIDE, TESSOCL_MAX_SIDE, 8));
  }
}

}  // namespace
}  // namespace tessocl
