// SPDX-License-Identifier: Apache-2.0

#include "training/team.h"

#include <algorithm>
#include <array>
#include <utility>

#include "training/batch.h"

namespace tessocl::training {

Team::Team(const Plan& plan, Arena& state, std::function<std::unique_ptr<Arena>()> open)
    : plan_(plan), state_(state), open_(std::move(open)) {
  weights_.input = state_.Run(plan_.ReadWeights());
}

Arena& Team::ArenaOf(int32_t worker) {
  std::unique_lock lock(workers_mutex_);
  Worker& own = workers_[worker];
  lock.unlock();
  // The weights come first in an arena, and are all the state that a worker needs.
  if (!own.arena) {
    std::unique_ptr<Arena> arena = open_();
    arena->Load(BytesOf(weights_.input));
    own.arena = std::move(arena);
  } else if (own.step != step_) {
    own.arena->Run(weights_);
  }
  own.step = step_;
  return *own.arena;
}

void Team::SumFirstWaiting() {
  auto first = waiting_.extract(waiting_.begin());
  next_place_ = first.key() + 1;
  if (sum_.empty()) {
    sum_ = std::move(first.mapped());
    return;
  }
  // In blocks, which any compiler takes as vectors.
  for (size_t at = 0; at < sum_.size(); at += kPadding) {
    std::array<float, kPadding> terms{};
    std::copy_n(&first.mapped()[at], kPadding, terms.begin());
    float* const sums = &sum_[at];
    for (int i = 0; i < kPadding; ++i) {
      sums[i] += terms[i];
    }
  }
}

void Team::Learn(int32_t worker, int32_t place, const LabelledLine& line) {
  Arena& arena = ArenaOf(worker);
  LearnTogether(plan_, arena, {line}, {});
  std::vector<float> gradients = arena.Run(plan_.ReadGradients());
  const std::lock_guard lock(sum_mutex_);
  waiting_[place] = std::move(gradients);
  while (!waiting_.empty() && waiting_.begin()->first == next_place_) {
    SumFirstWaiting();
  }
}

void Team::Update(const std::vector<TessOclUpdate>& updates) {
  while (!waiting_.empty()) {
    SumFirstWaiting();
  }
  next_place_ = 0;
  if (!sum_.empty()) {
    state_.Run(plan_.Apply(std::exchange(sum_, {}), updates));
    weights_.input = state_.Run(plan_.ReadWeights());
    ++step_;
  }
}

}  // namespace tessocl::training
