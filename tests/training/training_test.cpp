// SPDX-License-Identifier: Apache-2.0
//
// The native code and the kernels against the twin, as bits, and a trainer whose device fails.

#include <gtest/gtest.h>

#include <tuple>

#include "native/learner.h"
#include "network/arithmetic.h"
#include "network/samples.h"
#include "runtime/errors.h"
#include "support/device.h"
#include "training/runner.h"
#include "training/samples.h"
#include "training/trainer.h"

namespace tessocl::training {
namespace {

SampleShape SmallShape(HostHabits habits = {DotOrder::kEightLanes}) {
  return {false, 7, 5, 18, {-17}, 7, habits, 3};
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
    shape.habits = {kind.dot_order, false, kind.fused};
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
  EXPECT_TRUE(TrainOnSamples(plan, *runner.Open(model), {34}) == TwinsBits(plan, model, {34}));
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

// Its device is a twin that fails at one of its calls, after it has done the work.
class Course {
 public:
  explicit Course(int failing_call, size_t journal_bytes = Trainer::kJournalBytes,
                  bool host_is_fast = true)
      : trainer_({model_, 0}, state_.layers(),
                 {std::make_unique<Twin>(model_), std::make_unique<Twin>(model_), host_is_fast,
                  [this, failing_call](const std::function<void()>& call) {
                    call();
                    return ++calls_ != failing_call;
                  }},
                 journal_bytes) {
    lines_.DrawNoise(*model_, 3);
  }

  // One line only goes forward, as a perfect one may.
  std::vector<std::vector<uint32_t>> Run() {
    for (size_t i = 0; i < lines_.lines().size(); ++i) {
      trainer_.Forward(line(i));
      if (i != 1) {
        Learn(i, SampleUpdates(*model_, i));
      }
    }
    trainer_.WriteBack();
    std::vector<std::vector<uint32_t>> bits = lines_.OutputBits();
    bits.push_back(state_.Bits());
    return bits;
  }

  void Learn(size_t i, const std::vector<TessOclUpdate>& updates) {
    trainer_.Backward(SampleDeltas(*model_, line(i).width, i).data(), updates);
  }

  TessOclFullLine& line(size_t i) { return lines_.lines()[i]; }
  Trainer& trainer() { return trainer_; }
  const SampleState& state() const { return state_; }
  int calls() const { return calls_; }

 private:
  const ModelPtr model_ = SampleModel(SmallShape(), 1);
  const SampleState state_{*model_};
  SampleLines lines_{*model_, {9, 30, 12, 21, 6}, 2};
  int calls_ = 0;
  Trainer trainer_;
};

TEST(Trainer, EndsAlikeWhereverTheDeviceFails) {
  const auto expected = Course(0).Run();
  int calls_with_whole_journal = 0;
  for (const size_t journal_bytes : {Trainer::kJournalBytes, size_t{3000}}) {
    Course sound(0, journal_bytes);
    EXPECT_TRUE(sound.Run() == expected);
    EXPECT_TRUE(sound.trainer().on_device());
    EXPECT_GT(sound.calls(), std::exchange(calls_with_whole_journal, sound.calls()));
    for (int call = 1; call <= sound.calls(); ++call) {
      Course failing(call, journal_bytes);
      EXPECT_TRUE(failing.Run() == expected) << call;
      EXPECT_EQ(failing.calls(), call);
    }
  }
}

TEST(Trainer, WithoutNativeCodeSavesTheStateAndLeavesTheRest) {
  Course sound(0);
  Course failing(3, Trainer::kJournalBytes, false);
  for (Course* const course : {&sound, &failing}) {
    course->trainer().Forward(course->line(0));
    course->Learn(0, SampleUpdates(course->trainer().model(), 0));
  }
  EXPECT_THROW(failing.trainer().Forward(failing.line(1)), Declined);
  const std::vector<uint32_t> before = failing.state().Bits();
  sound.trainer().WriteBack();
  failing.trainer().WriteBack();
  EXPECT_TRUE(failing.state().Bits() == sound.state().Bits());
  EXPECT_FALSE(failing.state().Bits() == before);
}

TEST(Trainer, LeavesANetworkWhoseWeightsRunAway) {
  Course course(0);
  course.trainer().Forward(course.line(0));
  course.Learn(0, std::vector<TessOclUpdate>(5, {0, 1e30F, 0.5F, 0, 0}));
  EXPECT_THROW(course.trainer().Forward(course.line(1)), Declined);
}

}  // namespace
}  // namespace tessocl::training
