// SPDX-License-Identifier: Apache-2.0
//
// The native code and the kernels against the twin, as bits.

#include <gtest/gtest.h>

#include <tuple>

#include "native/learner.h"
#include "network/arithmetic.h"
#include "network/samples.h"
#include "support/device.h"
#include "training/runner.h"
#include "training/samples.h"

namespace tessocl::training {
namespace {

SampleShape SmallShape(HostRounding rounding = {DotOrder::kEightLanes}) {
  return {false, 7, 5, 18, {-17}, 7, rounding, 3};
}

// Wide enough for every tile of the native code.
SampleShape WideShape() {
  return {false, 8, 19, 12, {48, -64, 3}, 70, {DotOrder::kSixteenFused}, 3, 2, 4};
}

std::vector<uint32_t> TwinsBits(const Plan& plan, const ModelPtr& model,
                                const std::vector<int>& widths) {
  Twin twin(model);
  return TrainOnSamples(plan, twin, widths);
}

void ExpectNativeAlike(const SampleShape& shape, const std::vector<int>& widths,
                       size_t first_learner = 0) {
  const ModelPtr model = SampleModel(shape, 1);
  const Plan plan(model, first_learner);
  const std::vector<uint32_t> expected = TwinsBits(plan, model, widths);
  for (const native::InstructionSet& set : native::InstructionSets()) {
    native::Learner learner(model, set);
    EXPECT_TRUE(TrainOnSamples(plan, learner, widths) == expected) << set.name;
  }
}

TEST(NativeTraining, EveryOrderOfSummingFusedOrNot) {
  for (const DotRule& rule : kDotRules) {
    for (const bool fused : {false, true}) {
      SCOPED_TRACE(std::string(rule.name) + (fused ? " fused" : ""));
      ExpectNativeAlike(SmallShape({rule.order, false, fused}), {110, 3, 20, 49});
    }
  }
}

TEST(NativeTraining, EveryTileAndGroupOfSequences) {
  ExpectNativeAlike(WideShape(), {2, 11, 12, 25, 47, 48, 75});
}

TEST(NativeTraining, LayersThatDoNotLearn) {
  ExpectNativeAlike(SmallShape(), {20, 9, 31}, 3);
}

class KernelsOfTraining : public DeviceTest,
                          public testing::WithParamInterface<std::tuple<std::string, ModelKind>> {
 protected:
  static void ExpectAlike(SampleShape shape, const std::vector<int>& widths) {
    const auto& [variant, kind] = GetParam();
    shape.rounding = {kind.dot_order, false, kind.fused};
    const ModelPtr model = SampleModel(shape, 2);
    const Plan plan(model, 0);
    Runner runner(TestDevice(), variant);
    EXPECT_EQ(runner.Prepare(kind).spread, variant == "nvidia");
    EXPECT_TRUE(TrainOnSamples(plan, *runner.Open(model), widths) ==
                TwinsBits(plan, model, widths));
  }
};

TEST_P(KernelsOfTraining, LinesThatGrowAndShrink) {
  ExpectAlike(WideShape(), {2, 75, 11, 300});
}

// Too many to be spread one after another.
TEST_P(KernelsOfTraining, ManyLinesInAStep) {
  std::vector<int> widths(40, 9);
  widths[7] = 3;
  ExpectAlike(SmallShape(), widths);
}

TEST_P(KernelsOfTraining, AlsoOnOclgrind) {
  ExpectAlike({false, 7, 5, 3, {-4}, 7, {}, 3}, {4, 7});
}

std::vector<KernelsOfTraining::ParamType> Choices() {
  if (!SlowTests()) {
    return {{"portable", {false, DotOrder::kEightLanes}},
            {"nvidia", {false, DotOrder::kSixteenFused}},
            {"cpu", {false, DotOrder::kSixteenFused}}};
  }
  std::vector<KernelsOfTraining::ParamType> choices = {
      {"nvidia", {false, DotOrder::kSixteenPlainTail}}};
  for (const bool fused : {false, true}) {
    for (const ModelKind kind : ModelKind::All(fused)) {
      if (!kind.integer) {
        choices.insert(choices.end(), {{"portable", kind}, {"nvidia", kind}, {"cpu", kind}});
      }
    }
  }
  return choices;
}

INSTANTIATE_TEST_SUITE_P(Variants, KernelsOfTraining, testing::ValuesIn(Choices()),
                         [](const auto& choice) {
                           return std::get<0>(choice.param) + "_" +
                                  std::get<1>(choice.param).Name();
                         });

using DeepProducts = DeviceTest;

// The convolution's gradients have a term for each pixel.
TEST_F(DeepProducts, AlsoOnOclgrind) {
  const ModelPtr model =
      SampleModel({false, 31, 1, 1, {1}, 2, {DotOrder::kEightLanes}, 3, 4, 4}, 2);
  const Plan plan(model, 0);
  Runner runner(TestDevice(), "portable");
  EXPECT_TRUE(TrainOnSamples(plan, *runner.Open(model), {34, 4}) ==
              TwinsBits(plan, model, {34, 4}));
}

using SmallDevice = DeviceTest;

TEST_F(SmallDevice, TakesTheLinesOfAStepInGroups) {
  const ModelPtr model = SampleModel(SmallShape(), 1);
  const Plan plan(model, 0);
  const std::vector<int> widths(9, 1000);
  SampleLines lines(*model, {1000}, 1);
  const size_t room = 4 * plan.Floats(SampleTexts(*model, lines.lines()));
  Runner runner(Device::Open(*TestDeviceInfo(), Cache(""), 2 * room * sizeof(float)), "");
  const std::unique_ptr<Arena> arena = runner.Open(model);
  EXPECT_TRUE(TrainOnSamples(plan, *arena, widths) == TwinsBits(plan, model, widths));
  EXPECT_EQ(arena->room(), room);
}

using SpreadTraining = DeviceTest;

// The self-test's LSTM has eight groups.
TEST_F(SpreadTraining, GivesWayOnADeviceThatCannotRunItsGroupsTogether) {
  DeviceInfo boastful = *TestDeviceInfo();
  if (boastful.gpu || boastful.compute_units >= 8) {
    GTEST_SKIP() << "the device may run them together";
  }
  boastful.dp4a = true;
  boastful.compute_units = 100;
  Runner runner(Device::Open(boastful, Cache(""), size_t{1} << 28), "");
  const ModelPtr model = SampleModel(SmallShape(), 1);
  const Plan plan(model, 0);
  EXPECT_FALSE(runner.Prepare(ModelKind::Of(*model)).spread);
  EXPECT_TRUE(TrainOnSamples(plan, *runner.Open(model), {40}) == TwinsBits(plan, model, {40}));
}

}  // namespace
}  // namespace tessocl::training
