// SPDX-License-Identifier: Apache-2.0
//
// A trainer whose device fails, or turns wrong.

#include "session/trainer.h"

#include <gtest/gtest.h>

#include <climits>

#include "network/samples.h"
#include "support/calls.h"
#include "training/samples.h"

namespace tessocl {
namespace {

// The twin, with a name.
struct TwinBackend : native::NativeBackend {
  explicit TwinBackend(std::string own) : NativeBackend(std::nullopt), title(std::move(own)) {}
  std::string name() const override { return title; }
  void Run(Call& call) override {
    Call changed = call;
    std::vector<float> deltas;
    if (call.stage == "backward" && ++backward_calls >= first_wrong) {
      const auto* const given = static_cast<const float*>(call.inputs[0].data);
      deltas.assign(given, given + call.inputs[0].bytes / sizeof(float));
      deltas[0] += 0.5F;
      changed.inputs[0].data = deltas.data();
    }
    NativeBackend::Run(changed);
  }

  std::string title;
  int backward_calls = 0;
  int first_wrong = INT_MAX;
};

// Its device fails at one of its calls, after it has done the work.
class Course {
 public:
  explicit Course(int failing_call, size_t journal_bytes = Trainer::kJournalBytes,
                  const char* host = "host")
      : host_(host),
        failing_call_(failing_call),
        trainer_(model_, state_.layers(), 0,
                 {&device, host_, sampler_,
                  [this](const std::function<void()>& call) { return Attempt(call); }},
                 journal_bytes) {
    lines_.DrawNoise(*model_, 3);
  }

  // One line only goes forward, as a perfect one may. Two steps of all lines follow.
  std::vector<std::vector<uint32_t>> Run() {
    for (size_t i = 0; i < lines_.lines().size(); ++i) {
      Forward(i);
      if (i != 1) {
        Learn(i, training::SampleUpdates(*model_, i));
      }
    }
    Step();
    Step();
    std::vector<std::vector<uint32_t>> bits = lines_.OutputBits();
    bits.push_back(StateBits());
    return bits;
  }

  void Forward(size_t i) {
    LineArrays arrays(model_, {lines_.lines()[i]}, "forward");
    trainer_.Run(arrays.call);
  }
  void Learn(size_t i, const std::vector<TessOclUpdate>& updates) {
    const std::vector<float> deltas = training::SampleDeltas(*model_, lines_.lines()[i].width, i);
    Call call = BackwardCall(deltas, updates);
    trainer_.Run(call);
  }
  // Returns which lines are done. Those of `spoilt` get a text that is malformed.
  std::vector<int32_t> Step(const std::vector<size_t>& spoilt = {}) {
    return StepWith(training::SampleUpdates(*model_, 0), spoilt);
  }
  std::vector<int32_t> StepWith(const std::vector<TessOclUpdate>& updates,
                                const std::vector<size_t>& spoilt = {}) {
    StepArrays arrays(model_, lines_.lines(), updates);
    for (const size_t line : spoilt) {
      arrays.texts[line].codes[1] = arrays.texts[line].codes[0];
    }
    trainer_.Run(arrays.call);
    return arrays.done;
  }
  std::vector<uint32_t> StateBits() {
    trainer_.WriteBack();
    return state_.Bits();
  }
  bool on_device() const { return trainer_.on_device(); }

  const ModelPtr model_ = SampleModel({false, 7, 5, 18, {-17}, 7, {DotOrder::kEightLanes}, 3}, 1);
  TwinBackend device{"device"};
  double seconds_a_line = 0;
  int calls = 0;

 private:
  bool Attempt(const std::function<void()>& call) {
    try {
      call();
    } catch (const std::runtime_error&) {
      return false;
    }
    return ++calls != failing_call_;
  }

  const training::SampleState state_{*model_};
  SampleLines lines_{*model_, {9, 30, 12, 21, 6}, 2};
  TwinBackend host_;
  double seconds_ = 0;
  Sampler sampler_{[this] { return seconds_ += seconds_a_line; }};
  const int failing_call_;
  Trainer trainer_;
};

TEST(Trainer, EndsAlikeWhereverTheDeviceFails) {
  const auto expected = Course(0).Run();
  int calls_with_whole_journal = 0;
  for (const size_t journal_bytes : {Trainer::kJournalBytes, size_t{3000}}) {
    Course sound(0, journal_bytes);
    EXPECT_TRUE(sound.Run() == expected);
    EXPECT_TRUE(sound.on_device());
    EXPECT_GT(sound.calls, std::exchange(calls_with_whole_journal, sound.calls));
    for (int call = 1; call <= sound.calls; ++call) {
      Course failing(call, journal_bytes);
      EXPECT_TRUE(failing.Run() == expected) << call;
      EXPECT_FALSE(failing.on_device()) << call;
    }
  }
}

TEST(Trainer, ReturnsToTheLastStateIfASampledLineIsWrong) {
  const auto expected = Course(0).Run();
  for (const int first_wrong : {1, 2, 3, 4, INT_MAX}) {
    Course sampled(0);
    sampled.seconds_a_line = 100;
    sampled.device.first_wrong = first_wrong;
    EXPECT_TRUE(sampled.Run() == expected) << first_wrong;
    EXPECT_EQ(sampled.on_device(), first_wrong == INT_MAX);
  }
  Course unsampled(0);
  unsampled.device.first_wrong = 1;
  EXPECT_FALSE(unsampled.Run() == expected);
}

TEST(Trainer, WithoutNativeCodeSavesTheStateAndLeavesTheRest) {
  Course sound(0);
  Course failing(3, Trainer::kJournalBytes, "");
  const std::vector<uint32_t> before = failing.StateBits();
  for (Course* const course : {&sound, &failing}) {
    course->Forward(0);
    course->Learn(0, training::SampleUpdates(*course->model_, 0));
  }
  EXPECT_THROW(failing.Forward(1), Declined);
  EXPECT_TRUE(failing.StateBits() == sound.StateBits());
  EXPECT_FALSE(failing.StateBits() == before);
}

TEST(Trainer, LeavesOutOfAStepOnlyTheLinesThatItCannotLearn) {
  Course course(0);
  const std::vector<uint32_t> before = course.StateBits();
  EXPECT_EQ(course.Step({0, 1, 2, 3, 4}), (std::vector{0, 0, 0, 0, 0}));
  EXPECT_TRUE(course.StateBits() == before);
  EXPECT_EQ(course.Step({1, 4}), (std::vector{1, 0, 1, 1, 0}));
  EXPECT_FALSE(course.StateBits() == before);
  EXPECT_TRUE(course.on_device());
}

TEST(Trainer, LeavesANetworkWhoseWeightsRunAway) {
  Course course(0);
  course.Forward(0);
  course.Learn(0, std::vector<TessOclUpdate>(5, {0, 1e30F, 0.5F, 0, 0}));
  EXPECT_THROW(course.Forward(1), Declined);
}

// The limit on weights is for equality with stock, which has no steps.
TEST(Trainer, GoesOnWithStepsButLeavesSingleLinesOnceWeightsRunAway) {
  Course course(0);
  course.StepWith(std::vector<TessOclUpdate>(5, {0, 1e30F, 0.5F, 0, 0}));
  EXPECT_EQ(course.Step(), (std::vector{1, 1, 1, 1, 1}));
  EXPECT_THROW(course.Forward(1), Declined);
}

}  // namespace
}  // namespace tessocl
