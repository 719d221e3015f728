// SPDX-License-Identifier: Apache-2.0
//
// Steps of several lines, by a team and in one arena, against one arena that takes them in turn.

#include "training/team.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "network/samples.h"
#include "training/batch.h"
#include "training/samples.h"
#include "training/twin.h"

namespace tessocl::training {
namespace {

// It counts its jobs.
struct RoomyTwin : Twin {
  using Twin::Twin;
  size_t room() const override { return floats; }
  std::vector<float> Run(const Job& job) override {
    ++jobs;
    EXPECT_TRUE(job.floats <= floats || job.waves[1].size() == 1);
    return Twin::Run(job);
  }

  size_t floats = 0;
  int jobs = 0;
};

class SeveralLines : public testing::Test {
 protected:
  SeveralLines() {
    lines_.DrawNoise(*model_, 2);
    texts_ = SampleTexts(*model_, lines_.lines());
  }

  std::unique_ptr<Arena> FreshState() const {
    auto arena = std::make_unique<Twin>(model_);
    arena->Load(BytesOf(plan_.Pack(SampleState(*model_).layers())));
    return arena;
  }

  std::vector<float> GradientsOf(Arena& arena, size_t line) {
    arena.Run(plan_.Learn({texts_[line]}, {}));
    return arena.Run(plan_.ReadGradients());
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
        team.Learn(line % workers, line, texts_[line]);
      }
      team.Update(SampleUpdates(*model_, step));
    }
    return BitsOf(*state);
  }

  std::vector<uint32_t> Together(Arena& arena) {
    arena.Load(BytesOf(plan_.Pack(SampleState(*model_).layers())));
    for (const int step : {0, 3}) {
      LearnTogether(plan_, arena, texts_, SampleUpdates(*model_, step));
    }
    return BitsOf(arena);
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
  std::vector<LabelledLine> texts_;
};

TEST_F(SeveralLines, SumInTheLinesOrderWhoeverEndsFirst) {
  std::vector<int> order = {0, 1, 2, 3};
  const std::vector<uint32_t> expected = InTurn(order);
  ASSERT_FALSE(InTurn({3, 2, 1, 0}) == expected);
  int workers = 0;
  do {
    EXPECT_TRUE(ByTeam(order, workers++ % 4 + 1) == expected) << testing::PrintToString(order);
  } while (std::next_permutation(order.begin(), order.end()));
}

TEST_F(SeveralLines, DoWithoutALineThatNeverComes) {
  EXPECT_TRUE(ByTeam({3, 2, 0}, 2) == InTurn({0, 2, 3}));
}

TEST_F(SeveralLines, GiveTheSameTogetherInAnyRoom) {
  const std::vector<uint32_t> expected = InTurn({0, 1, 2, 3});
  const size_t all = plan_.Floats(texts_);
  for (const auto& [room, jobs] : {std::pair<size_t, int>{all, 2}, {all - 1, 4}, {0, 8}}) {
    RoomyTwin arena(model_);
    arena.floats = room;
    EXPECT_TRUE(Together(arena) == expected) << room;
    EXPECT_EQ(arena.jobs, jobs);
  }
}

}  // namespace
}  // namespace tessocl::training
