// SPDX-License-Identifier: Apache-2.0
//
// Each instruction set that this processor has, against the twin, as bits.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "native/native_backend.h"
#include "native/packing.h"
#include "network/arithmetic.h"
#include "network/samples.h"
#include "network/twin.h"
#include "runtime/errors.h"
#include "support/device.h"

namespace tessocl::native {
namespace {

class Native : public testing::Test {
 protected:
  void SetUp() override {
    if (InstructionSets().empty()) {
      GTEST_SKIP() << "the native back end has no code for this processor";
    }
  }
};

SampleShape SmallShape(bool integer, HostRounding rounding = {}) {
  return {integer, 7, 5, 18, {-17}, 7, rounding, 200};
}

void ExpectTwinsBits(const SampleShape& shape, const std::vector<int>& widths) {
  const ModelPtr model = SampleModel(shape, 1);
  SampleLines expected(*model, widths, 2);
  for (const NetworkLine& line : expected.lines()) {
    RunLineOnHost(*model, line);
  }
  for (const InstructionSet& set : InstructionSets()) {
    SampleLines found(*model, widths, 2);
    Network(model, set).Run(found.lines().data(), widths.size());
    for (const NetworkLine& line : found.lines()) {
      EXPECT_EQ(line.done, 1) << set.name << ", width " << line.width;
    }
    EXPECT_TRUE(found.OutputBits() == expected.OutputBits()) << set.name;
  }
}

TEST_F(Native, TheEnglishShape) {
  ExpectTwinsBits({}, {40, 7});
}

TEST_F(Native, EveryOrderOfSummingFusedOrNot) {
  for (const DotRule& rule : kDotRules) {
    for (const bool fused : {false, true}) {
      SCOPED_TRACE(std::string(rule.name) + (fused ? " fused" : ""));
      // Its sums have a tail and no lanes, lanes and no tail, and both.
      SampleShape shape = SmallShape(false, {rule.order, false, fused});
      shape.column_units = 2;
      shape.line_units = {30, -21};
      ExpectTwinsBits(shape, {41, 9});
    }
  }
}

TEST_F(Native, EveryNumberOfLines) {
  std::vector<int> widths(SlowTests() ? 80 : kRows + 2);
  std::iota(widths.begin(), widths.end(), 3);
  widths.insert(widths.end(), {36, 37, 38, 39, 73});
  ExpectTwinsBits(SmallShape(true), widths);
  ExpectTwinsBits(SmallShape(false, {DotOrder::kEightLanes}), widths);
}

TEST_F(Native, OtherPoolsAndSeveralBlocks) {
  for (const auto& [x, y, height] : {std::array{1, 1, 2}, {2, 4, 8}, {8, 2, 5}}) {
    for (const bool integer : {true, false}) {
      ExpectTwinsBits({integer, height, 19, 3, {}, 70, {}, 200, x, y}, {14 * x + 1, 8});
    }
  }
}

TEST_F(Native, LeavesTheSoftmaxToTheCaller) {
  ExpectTwinsBits(SmallShape(true, {DotOrder::kSequential, true}), {20});
}

TEST_F(Native, LeavesLinesThatTheModelDoesNotTake) {
  const ModelPtr model = SampleModel(SmallShape(true), 1);
  SampleLines sample(*model, {2, 201, 30, 30}, 1);
  const std::vector<float> levels(kGreyLevels, 128);
  sample.lines()[2].levels = levels.data();
  Network(model, InstructionSets()[0]).Run(sample.lines().data(), 4);
  for (size_t i = 0; i < 4; ++i) {
    EXPECT_EQ(sample.lines()[i].done, i == 3 ? 1 : 0) << i;
  }
}

// The values follow one output's weights, which makes its sums as great as their size allows. They
// grow past the limit of 16 bits, and past what a pair of products may be.
TEST_F(Native, IntegerProductsOnBothSidesOfTheLimitOfShortSums) {
  const ModelPtr model = SampleModel({}, 1);
  const TessOclLayer& layer = model->layers()[3];
  const auto columns = static_cast<size_t>(layer.columns);
  const auto* const weights = static_cast<const int8_t*>(layer.weights[0]);
  for (const InstructionSet& set : InstructionSets()) {
    const Matrix matrix = PackMatrix(*model, layer, set.routines);
    std::array<int, 2> stretches_by_fit{};
    for (int share = -127; share <= 127; ++share) {
      std::vector<int> values(kRows * columns);
      std::vector<uint8_t> inputs(values.size());
      for (size_t i = 0; i < values.size(); ++i) {
        // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number.
        const int weight = weights[i / columns * (columns + 1) + i % columns];
        values[i] = share % 3 == 0 && i % 16 >= 2 ? 0 : weight * share / 127;
        inputs[i] = static_cast<uint8_t>(values[i] + set.routines.byte_offset);
      }
      std::vector<Stretch> stretches(matrix.words / kStretchWords);
      const Rows rows = {inputs.data(), columns, kRows, stretches.data()};
      if (set.routines.survey != nullptr) {
        set.routines.survey(rows, matrix.words, stretches.data());
        ++stretches_by_fit[stretches[0].size <= matrix.limits[0] ? 1 : 0];
      }
      std::array<Floats, 4 * kRows> sums;
      set.routines.multiply_bytes(matrix, 0, rows, sums.data(), 4);
      for (size_t i = 0; i < kRows * kUnits; ++i) {
        const int8_t* const own = weights + i % kUnits * (columns + 1);
        const int sum = std::inner_product(own, own + columns, &values[i / kUnits * columns],
                                           127 * own[columns]);
        ASSERT_EQ(sums[i / kUnits * 4][i % kUnits],
                  static_cast<float>(sum) * layer.scales[0][i % kUnits])
            << set.name << " " << share;
      }
    }
    EXPECT_TRUE(set.routines.survey == nullptr ||
                std::min(stretches_by_fit[0], stretches_by_fit[1]) > 50)
        << set.name;
  }
}

// Rounding to int8 would hide a wrong last bit, so this reads the cells. The inputs reach beyond
// the tables, and the cells beyond their limit.
TEST_F(Native, CellsAtEveryMagnitude) {
  for (const InstructionSet& set : InstructionSets()) {
    for (const bool fused : {false, true}) {
      const ModelPtr model = SampleModel(SmallShape(true, {{}, false, fused}), 1);
      std::array<Floats, 4 * kRows> gates;
      std::array<Floats, kRows> cells;
      std::array<Floats, kRows> expected;
      for (size_t i = 0; i < kRows * kUnits; ++i) {
        const auto n = static_cast<float>(i);
        const std::array<float, 4> own = {std::sin(n) * n / 9, std::cos(n) * 3, 15.98F + n / 4096,
                                          1e9F};
        for (size_t gate = 0; gate < 4; ++gate) {
          gates[i / kUnits * 4 + gate][i % kUnits] = own[gate];
        }
        float& cell = expected[i / kUnits][i % kUnits];
        cells[i / kUnits][i % kUnits] = cell = std::pow(std::sin(3 * n), 5.0F) * 110;
        AdvanceCell(*model, own, cell);
      }
      std::array<uint8_t, kRows * kUnits> outputs{};
      set.routines.advance(PackActivations(*model, set.routines), gates.data(), cells.data(), kRows,
                           outputs.data(), kUnits);
      EXPECT_TRUE(cells == expected) << set.name << (fused ? " fused" : "");
    }
  }
}

// With a slow run, that is every input. A row's highest is 0, so the others reach expf as they are.
TEST_F(Native, SoftmaxHasTheImitatedExp) {
  const uint32_t step = SlowTests() ? 1 : 4999;
  for (const InstructionSet& set : InstructionSets()) {
    for (uint32_t bits = BitsOf(-0x1p-36F); bits <= BitsOf(-87);) {
      std::array<Floats, kRows> found{};
      for (Floats& row : found) {
        for (size_t i = 1; i < kUnits; ++i, bits += step) {
          std::memcpy(&row[i], &bits, sizeof bits);
        }
      }
      std::array<Floats, kRows> expected = found;
      for (Floats& row : expected) {
        Softmax(row.data(), kUnits);
      }
      set.routines.softmax(found.data(), 1, kRows, kUnits);
      ASSERT_TRUE(found == expected) << set.name << ", before " << std::hex << bits;
    }
  }
}

TEST_F(Native, FollowsTheSetting) {
  EXPECT_STREQ(ChooseInstructionSet("").name, InstructionSets()[0].name);
  EXPECT_STREQ(ChooseInstructionSet("auto").name, InstructionSets()[0].name);
  for (const InstructionSet& set : InstructionSets()) {
    EXPECT_STREQ(ChooseInstructionSet(set.name).name, set.name);
  }
  EXPECT_THROW(ChooseInstructionSet("off"), Declined);
  EXPECT_THROW(ChooseInstructionSet("mmx"), Failure);
}

TEST(NativeBackend, TheSoftmaxOfTrainingGivesThePlainOnesBits) {
  for (const InstructionSet& set : InstructionSets()) {
    for (const size_t count : {1, 15, 16, 111}) {
      // All are negative, so that padding would show.
      std::vector<float> found(29 * count);
      std::generate(found.begin(), found.end(),
                    [step = 0.0F]() mutable { return -1 - std::fmod(step += 7.3F, 95.0F); });
      std::vector<float> expected = found;
      for (size_t at = 0; at < expected.size(); at += count) {
        tessocl::Softmax(&expected[at], count);
      }
      NativeBackend(set).Softmax(found.data(), 29, count);
      EXPECT_TRUE(std::equal(found.begin(), found.end(), expected.begin(), SameBits))
          << set.name << " " << count;
    }
  }
}

}  // namespace
}  // namespace tessocl::native
