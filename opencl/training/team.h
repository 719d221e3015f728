// SPDX-License-Identifier: Apache-2.0
//
// One update from several lines, on the processor's cores. Workers learn a line each, side by side,
// on their own copies of the weights. The gradients are summed in the lines' order, so any number
// of workers gives the bits of LearnTogether.

#ifndef TESSOCL_TRAINING_TEAM_H_
#define TESSOCL_TRAINING_TEAM_H_

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "training/plan.h"

namespace tessocl::training {

class Team {
 public:
  // `state` is the arena that has the whole state. Nothing else may change it meanwhile.
  Team(const Plan& plan, Arena& state, std::function<std::unique_ptr<Arena>()> open);

  // Each worker's thread may call it. `place` counts a step's lines from 0. Some may never come.
  void Learn(int32_t worker, int32_t place, const LabelledLine& line);

  // Ends the step, while no worker is busy.
  void Update(const std::vector<TessOclUpdate>& updates);

 private:
  struct Worker {
    std::unique_ptr<Arena> arena;
    uint64_t step = 0;  // Whose weights it has.
  };

  // It has the present weights.
  Arena& ArenaOf(int32_t worker);
  void SumFirstWaiting();

  const Plan& plan_;
  Arena& state_;
  const std::function<std::unique_ptr<Arena>()> open_;
  Job weights_;
  uint64_t step_ = 1;

  std::mutex workers_mutex_;
  std::map<int32_t, Worker> workers_;

  std::mutex sum_mutex_;
  std::vector<float> sum_;
  int32_t next_place_ = 0;
  std::map<int32_t, std::vector<float>> waiting_;
};

}  // namespace tessocl::training

#endif  // TESSOCL_TRAINING_TEAM_H_
