// SPDX-License-Identifier: Apache-2.0
//
// Every variant of the kernels against the host's twin, bit for bit.

#include "network/runner.h"

#include <gtest/gtest.h>

#include <map>
#include <numeric>
#include <random>
#include <thread>
#include <tuple>

#include "network/arithmetic.h"
#include "network/samples.h"
#include "runtime/errors.h"
#include "support/device.h"

namespace tessocl {
namespace {

using Choice = std::tuple<std::string, ModelKind>;

std::vector<Choice> AllChoices() {
  std::vector<Choice> choices = {{"portable", {false, DotOrder::kSixteenPlainTail}}};
  for (const bool fused : {false, true}) {
    for (const ModelKind kind : ModelKind::All(fused)) {
      for (const std::string& variant : AllVariants(kind)) {
        choices.emplace_back(variant, kind);
      }
    }
  }
  return choices;
}

// Compiling takes most of the time, so a quick run pairs each order of summing with one variant.
std::vector<Choice> QuickChoices() {
  return {{"nvidia", {}},
          {"cpu", {}},
          {"portable", {}},
          {"portable", {true, DotOrder::kSequential, true}},
          {"cpu", {false, DotOrder::kSixteenFused}},
          {"portable", {false, DotOrder::kEightLanes}},
          {"portable", {false, DotOrder::kSixteenPlainTail}}};
}

std::string NameOf(const testing::TestParamInfo<Choice>& info) {
  return std::get<0>(info.param) + "_" + std::get<1>(info.param).Name();
}

SampleShape SmallShape(ModelKind kind = {}) {
  SampleShape shape;
  shape.integer = kind.integer;
  shape.rounding = {kind.dot_order, false, kind.fused};
  shape.height = 6;
  shape.features = 5;
  shape.column_units = 18;
  shape.line_units = {-17};
  shape.outputs = 7;
  return shape;
}

void ExpectHostsBits(NetworkRunner& runner, const ModelPtr& model, const std::vector<int>& widths,
                     uint32_t seed = 1) {
  SampleLines expected(*model, widths, seed);
  SampleLines found(*model, widths, seed);
  runner.Run(model, found.lines().data(), widths.size());
  for (size_t i = 0; i < widths.size(); ++i) {
    RunLineOnHost(*model, expected.lines()[i]);
    EXPECT_EQ(found.lines()[i].done, 1) << "width " << widths[i];
  }
  EXPECT_TRUE(found.OutputBits() == expected.OutputBits());
}

void ExpectHostsLayers(NetworkRunner& runner, const ModelPtr& model, int width) {
  SampleLines lines(*model, {width}, 2);
  const LayerTrace found = runner.Trace(model, lines.lines()[0]);
  const LayerTrace expected = RunLineOnHost(*model, lines.lines()[0]);
  ASSERT_EQ(found.size(), expected.size());
  for (size_t layer = 0; layer < found.size(); ++layer) {
    ASSERT_TRUE(found[layer] == expected[layer]) << "layer " << layer + 1;
  }
}

class Kernels : public DeviceTest, public testing::WithParamInterface<Choice> {
 protected:
  static ModelKind kind() { return std::get<1>(GetParam()); }

  static NetworkRunner& runner() {
    static auto& runners = *new std::map<std::string, NetworkRunner>;
    const std::string& variant = std::get<0>(GetParam());
    return runners.try_emplace(variant, TestDevice(), variant).first->second;
  }
};

TEST_P(Kernels, EnglishShapeLayerByLayer) {
  SampleShape shape;
  shape.integer = kind().integer;
  shape.rounding = {kind().dot_order, false, kind().fused};
  const ModelPtr model = SampleModel(shape, 3);
  ExpectHostsLayers(runner(), model, 50);
  ExpectHostsBits(runner(), model, {31, 100, 3, 64});
}

TEST_P(Kernels, EveryShortWidthInOneBatch) {
  std::vector<int> widths;
  for (int width = 3; width <= 40; ++width) {
    widths.push_back(width);
  }
  ExpectHostsBits(runner(), SampleModel(SmallShape(kind()), 4), widths);
}

TEST_P(Kernels, TheLongestLineAndThenTheShortest) {
  SampleShape shape = SmallShape(kind());
  shape.max_width = TESSOCL_MAX_SIDE;
  const ModelPtr model = SampleModel(shape, 5);
  ExpectHostsBits(runner(), model, {9, TESSOCL_MAX_SIDE});
  ExpectHostsBits(runner(), model, {3});
}

TEST_P(Kernels, RandomShapes) {
  std::mt19937 random(6);
  const auto upto = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
  // Some drivers compile again for each size of work-group.
  const int units = SlowTests() ? 200 : 32;
  for (uint32_t trial = 0; trial < (SlowTests() ? 40U : 12U); ++trial) {
    SCOPED_TRACE(trial);
    SampleShape shape = SmallShape(kind());
    shape.pool_x = upto(4);
    shape.pool_y = upto(4);
    shape.height = shape.pool_y + upto(12);
    shape.features = upto(40);
    shape.column_units = upto(units);
    shape.line_units.resize(upto(4) - 1);
    for (int& layer : shape.line_units) {
      layer = upto(units) * (upto(2) == 1 ? 1 : -1);
    }
    shape.outputs = upto(4 * units);
    shape.rounding.host_softmax = upto(4) == 1;
    const ModelPtr model = SampleModel(shape, trial);
    ExpectHostsLayers(runner(), model, 3 + upto(30));
    ExpectHostsBits(runner(), model, {std::max(shape.pool_x, 2), 3 + upto(90), 3 + upto(9)}, trial);
  }
}

// By sorting a step's outputs.
std::vector<uint32_t> SortedRanks(const Model& model, const NetworkLine& line) {
  std::vector<uint32_t> bits;
  for (size_t step = 0; step < model.Steps(line.width); ++step) {
    const float* const own = line.outputs + step * model.outputs();
    std::vector<uint32_t> order(model.outputs());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](size_t a, size_t b) { return own[a] > own[b]; });
    if (own[order[1]] == own[order[2]]) {
      bits.insert(bits.end(), {0, TESSOCL_UNRANKED, 0, 0, 0});
    } else {
      bits.insert(bits.end(), {order[0], order[1], BitsOf(own[order[0]]), BitsOf(own[order[1]]),
                               BitsOf(own[model.outputs() - 1])});
    }
  }
  return bits;
}

TEST_P(Kernels, RankTheTwoBestAndSayIfTheSecondHasATie) {
  SampleShape shape = SmallShape(kind());
  shape.outputs = 30;
  const ModelPtr source = SampleModel(shape, 13);
  for (const size_t distinct : {30, 20, 15, 10}) {
    // The softmax's rows repeat.
    std::vector<TessOclLayer> layers = source->layers();
    TessOclLayer& last = layers.back();
    const size_t row_bytes = (last.columns + size_t{1}) * (kind().integer ? 1 : sizeof(float));
    std::string weights;
    std::vector<float> scales;
    for (size_t row = 0; row < 30; ++row) {
      weights.append(static_cast<const char*>(last.weights[0]) + row % distinct * row_bytes,
                     row_bytes);
      scales.push_back(kind().integer ? last.scales[0][row % distinct] : 0);
    }
    last.weights[0] = weights.data();
    last.scales[0] = scales.data();
    TessOclNetwork network = source->network();
    network.layers = layers.data();
    const ModelPtr model = Model::FromNetwork(network, source->rounding());

    SampleLines whole(*model, {200}, 1);
    SampleLines twin(*model, {200}, 1);
    SampleLines found(*model, {200}, 1);
    twin.Rank(*model);
    found.Rank(*model);
    RunLineOnHost(*model, whole.lines()[0]);
    RunLineOnHost(*model, twin.lines()[0]);
    runner().Run(model, found.lines().data(), 1);
    const std::vector<uint32_t> expected = SortedRanks(*model, whole.lines()[0]);
    EXPECT_EQ(twin.OutputBits()[0], expected) << distinct;
    EXPECT_EQ(found.OutputBits()[0], expected) << distinct;
    EXPECT_TRUE(distinct == 20 || (expected[1] == TESSOCL_UNRANKED) == (distinct == 10))
        << distinct;
  }
}

TEST_P(Kernels, MoreUnitsAndOutputsThanAGroupHasItems) {
  SampleShape shape = SmallShape(kind());
  shape.line_units = {Model::kMaxUnits};
  shape.outputs = 2100;
  ExpectHostsBits(runner(), SampleModel(shape, 7), {12, 7});
}

INSTANTIATE_TEST_SUITE_P(Variants, Kernels,
                         testing::ValuesIn(SlowTests() ? AllChoices() : QuickChoices()), NameOf);

// Small enough for a simulator. Its self-test, which comes first, has the larger layers.
using SmallKernels = Kernels;

TEST_P(SmallKernels, AlsoOnOclgrind) {
  ExpectHostsBits(runner(), SampleModel(SmallShape(kind()), 8), {10, 4});
}

INSTANTIATE_TEST_SUITE_P(Variants, SmallKernels,
                         testing::ValuesIn(SlowTests() ? AllChoices() : QuickChoices()), NameOf);

using Runner = DeviceTest;

TEST_F(Runner, TakesTheBestVariantForTheDevice) {
  EXPECT_EQ(NetworkRunner(TestDevice(), "").PrepareKernels({}),
            VariantsFor(*TestDeviceInfo(), {}).front());
  EXPECT_THROW(NetworkRunner(TestDevice(), "none such").PrepareKernels({}), Declined);
}

TEST_F(Runner, LeavesLinesOutOfRangeToTheHost) {
  SampleShape shape = SmallShape();
  shape.max_width = 20;
  const ModelPtr model = SampleModel(shape, 9);
  SampleLines lines(*model, {2, 20, 21, 9}, 1);
  const std::vector<float> levels(kGreyLevels, 128);
  lines.lines()[3].levels = levels.data();
  NetworkRunner(TestDevice(), "").Run(model, lines.lines().data(), 4);
  for (size_t i = 0; i < 4; ++i) {
    EXPECT_EQ(lines.lines()[i].done, i == 1 ? 1 : 0) << i;
  }
}

TEST_F(Runner, SplitsBatchesAndDropsModelsOnASmallDevice) {
  constexpr size_t kBytes = size_t{8} << 20;
  NetworkRunner runner(OpenTestDevice(kBytes), "");
  SampleShape shape = SmallShape();
  shape.outputs = 120;
  shape.max_width = TESSOCL_MAX_SIDE;
  // Together the lines' outputs, and the models, each exceed their share.
  const ModelPtr model = SampleModel(shape, 10);
  ExpectHostsBits(runner, model, std::vector<int>(16, 1500));
  ExpectHostsBits(runner, SampleModel(shape, 11), {30});
  ExpectHostsBits(runner, model, {30});

  SampleLines lines(*model, {30, TESSOCL_MAX_SIDE}, 1);
  runner.Run(model, lines.lines().data(), 2);
  EXPECT_EQ(lines.lines()[0].done, 1);
  EXPECT_EQ(lines.lines()[1].done, 0);

  shape.line_units = {600};
  EXPECT_THROW(runner.Prepare(SampleModel(shape, 12)), Declined);
}

TEST_F(Runner, ServesManyThreadsWithTwoModels) {
  NetworkRunner runner(TestDevice(), "");
  std::vector<std::thread> threads;
  for (uint32_t thread = 0; thread < 8; ++thread) {
    threads.emplace_back([&runner, thread] {
      const ModelPtr model = SampleModel(SmallShape(), thread % 2);
      for (int round = 0; round < 6; ++round) {
        ExpectHostsBits(runner, model, {50 + round, 5 + static_cast<int>(thread)}, thread);
      }
    });
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
}

}  // namespace
}  // namespace tessocl
