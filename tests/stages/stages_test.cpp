// SPDX-License-Identifier: Apache-2.0
//
// Every stage's kernels against its native form, and the page's arrays on the device.

#include <gtest/gtest.h>

#include "engine.h"
#include "native/instruction_sets.h"
#include "runtime/watch.h"
#include "stages/greys.h"
#include "support/device.h"

namespace tessocl {
namespace {

class EachArrayStage : public DeviceTest, public testing::WithParamInterface<const ArrayStage*> {
 protected:
  static void Compare(SamplePurpose purpose, uint32_t seeds) {
    const ArrayStage& stage = *GetParam();
    TestDevice()->Execute(
        [&](Lane& lane) {
          const ProgramPtr program = TestDevice()->Build(ProgramSourceOf(stage, lane.device()));
          for (uint32_t seed = 0; seed < seeds; ++seed) {
            const auto expected = NativeResults(stage, seed, purpose);
            EXPECT_FALSE(expected.empty());
            EXPECT_TRUE(DeviceResults(stage, seed, purpose, lane, program) == expected) << seed;
          }
        },
        kBuildPatience);
  }
};

TEST_P(EachArrayStage, GivesTheNativeFormsBytes) {
  Compare(SamplePurpose::kTest, SlowTests() ? 1000 : 20);
  Compare(SamplePurpose::kControl, 20);
}

TEST_P(EachArrayStage, RunsOnOclgrind) {
  Compare(SamplePurpose::kControl, 1);
}

INSTANTIATE_TEST_SUITE_P(Stages, EachArrayStage, testing::ValuesIn(StagesWithKernels()),
                         [](const auto& named) { return std::string(named.param->name); });

TEST(VectorForms, GiveThePlainFormsBytes) {
  for (const native::InstructionSet& set : native::InstructionSets()) {
    for (const ArrayStage* const stage : ArrayStages()) {
      const uint32_t seeds = stage->with_routines == nullptr ? 0 : SlowTests() ? 5000 : 100;
      for (uint32_t seed = 0; seed < seeds; ++seed) {
        StageSample sample(stage->name);
        stage->sample(sample, seed, SamplePurpose::kTest);
        stage->with_routines(sample.call, &set.routines.layout);
        ASSERT_TRUE(sample.results == NativeResults(*stage, seed, SamplePurpose::kTest))
            << stage->name << " in " << set.name << ", seed " << seed;
      }
    }
  }
}

class ArraysOfAPage : public DeviceTest {
 protected:
  void SetUp() override {
    ArrayStages().push_back(&greys::kStage);
    DeviceTest::SetUp();
  }
  void TearDown() override { ArrayStages().pop_back(); }
};

TEST_F(ArraysOfAPage, StayOnTheDeviceUntilTheyAreForgotten) {
  Engine engine(TestDevice());
  const std::string pixels = {1, 3, 3};
  std::vector<uint32_t> counts;
  const auto count = [&](const void* data, size_t bytes, uint32_t number, uint32_t keep_as) {
    Call call{"greys",
              {{"pixels", TESSOCL_BYTES, data, bytes, number}},
              {ResultIn("counts", TESSOCL_WORDS, counts)},
              nullptr,
              7};
    call.results[0].keep_as = keep_as;
    engine.Run(call);
    return counts;
  };
  const std::vector<uint32_t> expected = {0, 1, 0, 2};
  EXPECT_THROW(count(nullptr, 3, 1, 0), SourceLost);
  EXPECT_EQ(count(pixels.data(), 3, 1, 2), expected);
  EXPECT_EQ(count(nullptr, 3, 1, 0), expected);
  EXPECT_EQ(count(nullptr, 16, 2, 0), (std::vector<uint32_t>{14, 1, 1}));
  EXPECT_THROW(count(nullptr, 20, 2, 0), SourceLost);
  engine.Forget(7);
  EXPECT_THROW(count(nullptr, 3, 1, 0), SourceLost);
}

void WrongNative(Call& call) {
  *static_cast<uint32_t*>(call.Make("counts", TESSOCL_WORDS, 4)) = 0;
}

TEST_F(ArraysOfAPage, TheSelfTestTakesEachStageThatSharesAProgram) {
  // The comment keeps the verdict apart from that on greys' own program.
  const std::vector<std::string_view> kernels = {greys::kKernel, "// Shared.\n"};
  const ArrayStage right = {
      {"right", false, nullptr, 0}, greys::Native, greys::Sample, greys::Run, kernels};
  const ArrayStage wrong = {
      {"wrong", false, nullptr, 0}, WrongNative, greys::Sample, greys::Run, kernels};
  ArrayStages().insert(ArrayStages().end(), {&right, &wrong});
  Engine engine(TestDevice());
  EXPECT_THROW(engine.PrepareArrayStage(right), CompileError);
  EXPECT_THROW(engine.PrepareArrayStage(wrong), CompileError);
  ArrayStages().resize(ArrayStages().size() - 2);
}

TEST_F(ArraysOfAPage, TemporaryBuffersAreReusedAndStayWithinTheLanesMemory) {
  OpenTestDevice(size_t{16} << 20)->Execute([](Lane& lane) {
    const size_t megabyte = size_t{1} << 20;
    const cl::Buffer* const first = lane.Temporary(megabyte).get();
    std::vector<Buffer> held = {lane.Temporary(megabyte), lane.Temporary(megabyte)};
    EXPECT_EQ(held[0].get(), first);
    EXPECT_NE(held[1].get(), first);
    EXPECT_THROW(
        while (held.size() <= 12) { held.push_back(lane.Temporary(megabyte)); }, Declined);
    EXPECT_GT(held.size(), 8U);
    held.clear();
    EXPECT_NE(lane.Temporary(6 * megabyte), nullptr);
  });
}

}  // namespace
}  // namespace tessocl
