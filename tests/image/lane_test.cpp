// SPDX-License-Identifier: Apache-2.0
//
// How the stages use a lane: bands on a small device, and the self-test.

#include <cmath>
#include <cstring>
#include <set>
#include <string>

#include "image/fixture.h"
#include "image/known_answers.h"
#include "image/work.h"
#include "oclkernels/embedded.h"
#include "runtime/errors.h"
#include "runtime/watch.h"

namespace tessocl {
namespace {

constexpr size_t kSmallMemory = size_t{3} << 20;

class Bands : public ImageTest {
 protected:
  static const ImageHarness& small() {
    static const auto* const shared = new ImageHarness(OpenTestDevice(kSmallMemory));
    return *shared;
  }

  // The source alone is larger than any buffer that could hold it.
  static void CheckInBands(const ImageJob& job, Slot slot) {
    size_t capacity = 0;
    small().device().Execute([&](Lane& lane) { capacity = lane.Capacity(slot); });
    ASSERT_GT(static_cast<size_t>(job.stride) * job.rect_height, capacity) << Describe(job);
    EXPECT_EQ(small().Difference(job, 1), "");
  }
};

TEST_F(Bands, EveryStageOnASmallDevice) {
  for (const ImageStage* const stage : ImageStages()) {
    EXPECT_EQ(small().Difference(TypicalJob(*stage, 601, 4000), 1), "");
  }
}

TEST_F(Bands, RectanglesTilesAndWindowsOnASmallDevice) {
  CheckInBands(TypicalJob("pack", 701, 900), kLargeSlot);
  for (const char* const stage : {"grey", "threshold"}) {
    CheckInBands(WithRectangle(TypicalJob(stage, 701, 1400), 3, 5, 690, 1391), kLargeSlot);
  }
  CheckInBands(WithDepth(TypicalJob("threshold", 1801, 1900), 8), kLargeSlot);
  for (const int tile : {16, 99, 700, 5000}) {
    CheckInBands(WithSizes(TypicalJob("tiled_otsu", 701, 1500), tile, 1), kGreySlot);
  }
  for (const int reach : {2, 49}) {
    CheckInBands(WithSizes(TypicalJob("sauvola", 501, 1500), reach), kGreySlot);
  }
}

TEST_F(Bands, AWindowTallerThanTheMemoryIsDeclined) {
  const ImageJob job = WithSizes(TypicalJob("sauvola", 1500, 1500), 700);
  EXPECT_THROW(small().Difference(job, 1), Declined);
  EXPECT_EQ(small().Difference(TypicalJob("sauvola", 100, 100), 1), "");
}

class SelfTestOfImages : public ImageTest {
 protected:
  static std::set<std::string> WrongStages(Device& device, const ProgramSource& source) {
    std::set<std::string> wrong;
    device.Execute([&](Lane& lane) { wrong = TestImageStages(lane, device.Build(source)); },
                   kBuildPatience);
    return wrong;
  }

  static ProgramSource Source() { return ImageProgramSource(*TestDeviceInfo()); }
};

TEST_F(SelfTestOfImages, Passes) {
  EXPECT_EQ(WrongStages(*TestDevice(), Source()), std::set<std::string>());
}

TEST_F(SelfTestOfImages, NamesTheStagesThatComputeWrongly) {
  if (!SlowTests()) {
    GTEST_SKIP() << "slow: it compiles every kernel again";
  }
  ProgramSource source = Source();
  const std::string right = "luminance(row[x]) : 0";
  source.text.replace(source.text.find(right), right.size(), "luminance(~row[x]) : 0");
  EXPECT_EQ(WrongStages(*TestDevice(), source), std::set<std::string>{"grey"});
}

TEST_F(SelfTestOfImages, TooLittleMemoryIsNoVerdict) {
  EXPECT_THROW(WrongStages(*OpenTestDevice(100000), Source()), Declined);
}

// Runs a kernel of common.cl's kind on one buffer, and returns what is then in it. There is a
// work-item for every two words.
Words RunKernel(const std::string& prefix, const std::string& body, Words values,
                const std::vector<std::string_view>& files = {}) {
  ProgramSource source = ProgramSource::Assemble(*TestDeviceInfo(), "test", files, "");
  source.text = prefix + source.text +
                "kernel void test(LAUNCH, uint items, global uint* values) {\n"
                "  const uint item = item_number(first_group);\n"
                "  if (item < items) {" +
                body + "}\n  reach_end(tally, turns);\n}\n";
  TestDevice()->Execute(
      [&](Lane& lane) {
        const ProgramPtr program = TestDevice()->Build(source);
        const Buffer buffer = lane.Place(SmallSlot(0), BytesOf(values));
        lane.RunItems({program, "test"}, values.size() / 2, 100, {buffer});
        lane.Download(buffer, 0, {MutableBytesOf(values)});
      },
      kBuildPatience);
  return values;
}

using Division = ImageTest;

// For devices whose own division is not correctly rounded.
TEST_F(Division, InIntegersEqualsTheHosts) {
  Dice dice(1);
  std::vector<float> operands(400000);
  for (float& operand : operands) {
    const int mantissa = dice.Between(1, dice.Between(0, 1) == 0 ? 300 : 1 << 24);
    operand = std::ldexp(static_cast<float>(mantissa), dice.Between(-90, -10)) *
              (dice.Between(0, 1) == 0 ? 1.0F : -1.0F);
  }
  Words values(operands.size());
  std::memcpy(values.data(), operands.data(), BytesOf(values).size);
  values = RunKernel("#undef EXACT_DIVISION\n",
                     "values[2 * item] = as_uint(exact_divide(as_float(values[2 * item]),"
                     "                                        as_float(values[2 * item + 1])));",
                     values);
  for (size_t i = 0; i < operands.size(); i += 2) {
    const float quotient = operands[i] / operands[i + 1];
    uint32_t bits = 0;
    std::memcpy(&bits, &quotient, sizeof bits);
    ASSERT_EQ(values[i], bits) << operands[i] << " / " << operands[i + 1];
  }
}

using WideProduct = ImageTest;

// Each product is close to the middle between two floats, where rounding twice shows.
TEST_F(WideProduct, RoundsTwiceAsTheHost) {
  Dice dice(2);
  Words values;
  std::vector<float> expected;
  int twice_differs = 0;
  for (int i = 0; i < 20000; ++i) {
    const auto value = static_cast<uint32_t>(dice.Between(1, 1 << 24));
    const double middle = std::ldexp(dice.Between(1 << 23, 1 << 24) + 0.5, dice.Between(-40, 10));
    const double factor = middle / value;
    int exponent = 0;
    const auto mantissa = static_cast<uint64_t>(std::ldexp(std::frexp(factor, &exponent), 64));
    values.insert(values.end(), {value, static_cast<uint32_t>(mantissa >> 32),
                                 static_cast<uint32_t>(mantissa), static_cast<uint32_t>(exponent)});
    expected.push_back(static_cast<float>(factor * value));
    twice_differs += factor * value == middle && std::fma(factor, value, -middle) != 0 ? 1 : 0;
  }
  EXPECT_GT(twice_differs, 1000);
  values = RunKernel("",
                     "if (item % 2 == 0) { global uint* v = values + 2 * item;"
                     "  v[0] = as_uint(wide_product(v[0], upsample(v[1], v[2]), as_int(v[3]))); }",
                     values, {kernels::kHistogram, kernels::kTiledOtsu});
  for (size_t i = 0; i < expected.size(); ++i) {
    float product = 0;
    std::memcpy(&product, &values[4 * i], sizeof product);
    ASSERT_EQ(product, expected[i]) << i;
  }
}

// tests/oclgrind.sh runs these, to see that Oclgrind reports what it should.
using FaultyKernel = ImageTest;

TEST_F(FaultyKernel, DISABLED_Race) {
  EXPECT_NE(RunKernel("", "values[0] = item + 1;", Words(8))[0], 0U);
}

TEST_F(FaultyKernel, DISABLED_Overrun) {
  EXPECT_EQ(RunKernel("", "values[item] = values[item + 1000000];", Words(8))[7], 0U);
}

TEST_F(FaultyKernel, DISABLED_Uninitialised) {
  EXPECT_EQ(
      RunKernel("", "uint a[9]; a[values[4] + 1] = 1; values[item] = a[values[5]];", Words(8))[7],
      0U);
}

}  // namespace
}  // namespace tessocl
