// SPDX-License-Identifier: Apache-2.0
//
// Steps of several lines, against one arena that takes them in turn.

#include "training/team.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "network/samples.h"
#include "training/samples.h"
#include "training/twin.h"

namespace tessocl::training {
namespace {

class StepsOfATeam : public testing::Test {
 protected:
  StepsOfATeam() { lines_.DrawNoise(*model_, 2); }

  std::unique_ptr<Arena> FreshState() const {
    auto arena = std::make_unique<Twin>(model_);
    arena->Load(BytesOf(plan_.Pack(SampleState(*model_).layers())));
    return arena;
  }

  std::vector<float> GradientsOf(Arena& arena, size_t line) {
    const int width = lines_.lines()[line].width;
    arena.Run(plan_.Forward(lines_.lines()[line]));
    return arena.Run(plan_.Gradients(width, SampleDeltas(*model_, width, line).data()));
  }

  // Without the gradients, which are left over.
  std::vector<uint32_t> BitsOf(Arena& arena) const {
    std::vector<float> packed(plan_.StateBytes() / sizeof(float));
    arena.Save(MutableBytesOf(packed));
    const SampleState state(*model_);
    plan_.Unpack(packed, state.layers());
    return state.Bits();
  }

  // Two steps on those lines, which end in that order.
  std::vector<uint32_t> ByTeam(const std::vector<int>& order, int workers) {
    const std::unique_ptr<Arena> state = FreshState();
    Team team(plan_, *state, [this] { return std::make_unique<Twin>(model_); });
    for (const int step : {0, 3}) {
      for (const int line : order) {
        team.Add(line, GradientsOf(*team.DeskOf(line % workers).arena, line));
      }
      team.Update(SampleUpdates(*model_, step));
    }
    return BitsOf(*state);
  }

  std::vector<uint32_t> InTurn(const std::vector<int>& order) {
    const std::unique_ptr<Arena> state = FreshState();
    for (const int step : {0, 3}) {
      std::vector<float> sum = GradientsOf(*state, order[0]);
      for (size_t index = 1; index < order.size(); ++index) {
        const std::vector<float> more = GradientsOf(*state, order[index]);
        std::transform(sum.begin(), sum.end(), more.begin(), sum.begin(), std::plus<>());
      }
      state->Run(plan_.Apply(sum, SampleUpdates(*model_, step)));
    }
    return BitsOf(*state);
  }

  const ModelPtr model_ = SampleModel({false, 7, 5, 18, {-17}, 7, {DotOrder::kEightLanes}, 3}, 1);
  const Plan plan_{model_, 0};
  SampleLines lines_{*model_, {20, 49, 9, 31}, 1};
};

TEST_F(StepsOfATeam, SumInTheLinesOrderWhoeverEndsFirst) {
  std::vector<int> order = {0, 1, 2, 3};
  const std::vector<uint32_t> expected = InTurn(order);
  ASSERT_FALSE(InTurn({3, 2, 1, 0}) == expected);
  int workers = 0;
  do {
    EXPECT_TRUE(ByTeam(order, workers++ % 4 + 1) == expected) << testing::PrintToString(order);
  } while (std::next_permutation(order.begin(), order.end()));
}

TEST_F(StepsOfATeam, DoWithoutALineThatNeverComes) {
  EXPECT_TRUE(ByTeam({3, 2, 0}, 2) == InTurn({0, 2, 3}));
}

}  // namespace
}  // namespace tessocl::training
