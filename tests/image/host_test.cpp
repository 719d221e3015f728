// SPDX-License-Identifier: Apache-2.0
//
// The parts of the image stages that need no device: the limits, and the twins themselves.

#include <gtest/gtest.h>

#include <climits>
#include <cstring>
#include <limits>

#include "image/harness.h"
#include "image/known_answers.h"
#include "image/otsu.h"
#include "image/pix.h"
#include "runtime/errors.h"

namespace tessocl {
namespace {

PixPtr PixOf(const ImageJob& job, const Words& source) {
  PixPtr pix = Own(pixCreate(job.width, job.height, job.depth));
  std::memcpy(pixGetData(pix.get()), source.data(), BytesOf(source).size);
  return pix;
}

Words WordsOf(Pix* owned) {
  const PixPtr pix = Own(owned);
  return {pixGetData(pix.get()), pixGetData(pix.get()) + BytesOf(pix).size / 4};
}

TEST(JobLimits, MalformedAndOversizedJobsAreDeclined) {
  const ImageJob threshold = TypicalJob("threshold", 100, 50);
  const ImageJob sauvola = TypicalJob("sauvola", 5000, 5000);
  const auto with = [&](int32_t ImageJob::*field, int value) {
    ImageJob job = threshold;
    job.*field = value;
    return job;
  };
  for (const ImageJob& job : {
           TypicalJob("threshold", TESSOCL_MAX_SIDE + 1, 1),
           TypicalJob("threshold", 1, TESSOCL_MAX_SIDE + 1),
           TypicalJob("grey", 30000, 30000),
           TypicalJob("grey", 0, 5),
           TypicalJob("sauvola", 6, 100),
           WithSizes(threshold, 1),
           WithSizes(sauvola, 5, 0, 1),
           with(&ImageJob::stride, 404),
           with(&ImageJob::stride, -400),
           with(&ImageJob::depth, INT_MAX),
           WithDepth(threshold, 4),
           WithRectangle(threshold, 1, 0, 100, 50),
           WithRectangle(threshold, 0, -1, 100, 50),
           WithRectangle(threshold, INT_MAX, 0, INT_MAX, 50),
           WithRectangle(sauvola, 1, 1, 4000, 4000),
           WithSizes(TypicalJob("tiled_otsu", 99, 99), 15),
           WithSizes(sauvola, 2048),
           WithSizes(sauvola, INT_MAX),
           WithFactor(sauvola, -0.1F),
           WithFactor(sauvola, std::numeric_limits<float>::infinity()),
           WithFactor(sauvola, std::numeric_limits<float>::quiet_NaN()),
       }) {
    EXPECT_THROW(CheckJob(job), Declined) << Describe(job);
  }
}

// For a new stage, this prints the answers that its descriptor needs.
TEST(Twins, GiveTheKnownAnswers) {
  for (const ImageStage* const stage : ImageStages()) {
    for (const SampleSize size : {kSmallSample, kPageWideSample}) {
      const uint64_t digest = DigestOf(*stage, size, RunTwin);
      const OtherRounding* const other = stage->other_rounding;
      EXPECT_TRUE(digest == stage->answers[size] ||
                  (other != nullptr && DigestOf(*stage, kSmallSample, RunTwin) == other->answer))
          << stage->name << " answer " << size << " is 0x" << std::hex << digest;
    }
  }
}

TEST(NativeGrey, GivesTheTwinsGreyForEveryColour) {
  const ImageJob job = TypicalJob("grey", 4096, 4096);
  std::vector<uint32_t> colours(size_t{1} << 24);
  for (size_t i = 0; i < colours.size(); ++i) {
    colours[i] = static_cast<uint32_t>(i << 8);
  }
  ImageResults expected(job);
  ImageResults found(job);
  RunTwin(expected.Call(job, colours.data()));
  job.stage->native(found.Call(job, colours.data()));
  EXPECT_TRUE(found.words == expected.words);
}

TEST(JobLimits, TheLastRowOfRawBytesMayEndBeforeItsStride) {
  ImageJob job = TypicalJob("pack", 3, 2);
  job.stride = 100;
  EXPECT_EQ(CheckJob(job).source, 109U);
}

TEST(Twins, PackPutsEachColourWhereLeptonicaReadsIt) {
  const ImageJob job = TypicalJob("pack", 4, 1);
  const std::array<uint8_t, 12> bytes = {1, 2, 3, 4, 5, 6, 7, 8, 9, 250, 251, 252};
  Words source(3);
  std::memcpy(source.data(), bytes.data(), bytes.size());
  const Words packed = HostResults(job, source).words[0];
  for (size_t x = 0; x < packed.size(); ++x) {
    uint32_t pixel = 0;
    composeRGBPixel(bytes[3 * x], bytes[3 * x + 1], bytes[3 * x + 2], &pixel);
    EXPECT_EQ(packed[x], pixel);
  }
}

TEST(Twins, ThresholdCutsAsLeptonica) {
  const ImageJob job = WithDepth(TypicalJob("threshold", 256, 300), 8);
  const Words source = SampleSource(job, 1);
  const PixPtr pix = PixOf(job, source);
  const ImageResults results = HostResults(job, source);
  // The sample's ink is from 10 to 73, and its paper from 192 up.
  EXPECT_EQ(results.words[0], WordsOf(pixThresholdToBinary(pix.get(), 74)));
}

// Stock chooses other tiles than the twin does.
TEST(Twins, SauvolaDoesNotDependOnLeptonicasTiles) {
  const ImageJob job = WithSizes(TypicalJob("sauvola", 530, 270), 49);
  const Words source = SampleSource(job, 1);
  const ImageResults twin = HostResults(job, source);
  for (const auto& [across, down] : {std::pair{1, 1}, {1, 2}, {3, 1}, {10, 5}}) {
    Pix* levels = nullptr;
    Pix* binary = nullptr;
    pixSauvolaBinarizeTiled(PixOf(job, source).get(), 49, job.Fraction(1), across, down, &levels,
                            &binary);
    EXPECT_EQ(WordsOf(binary), twin.words[0]);
    EXPECT_EQ(WordsOf(levels), twin.words[1]);
  }
}

// Each channel has `dark` of 100 pixels at 20, and the rest at 200.
std::vector<ChannelRule::Side> Sides(std::initializer_list<int> dark) {
  std::vector<int32_t> bins;
  for (const int count : dark) {
    bins.resize(bins.size() + 256);
    bins[bins.size() - 256 + 20] = count;
    bins[bins.size() - 256 + 200] = 100 - count;
  }
  const auto rules = ChooseRules(bins.data(), static_cast<int>(dark.size()));
  std::vector<ChannelRule::Side> sides;
  for (size_t channel = 0; channel < dark.size(); ++channel) {
    sides.push_back(rules[channel].side);
  }
  return sides;
}

TEST(Otsu, TheSmallerClassIsInk) {
  constexpr auto kNever = ChannelRule::kNeverBlack;
  constexpr auto kDark = ChannelRule::kBlackUpTo;
  constexpr auto kLight = ChannelRule::kBlackAbove;
  EXPECT_EQ(Sides({24, 76, 25, 75}), (std::vector{kDark, kLight, kNever, kNever}));
  EXPECT_EQ(Sides({45, 70, 30}), (std::vector{kNever, kLight, kNever}));
  EXPECT_EQ(Sides({50}), std::vector{kLight});
  EXPECT_EQ(Sides({0, 100}), (std::vector{kNever, kNever}));
}

}  // namespace
}  // namespace tessocl
