// SPDX-License-Identifier: Apache-2.0
//
// Several lines in one step, on the processor's cores. Workers take them forward and back side by
// side, each on its own copy of the weights. The gradients are summed in the lines' order, so any
// number of workers gives the bits of one Batch.

#ifndef TESSOCL_TRAINING_TEAM_H_
#define TESSOCL_TRAINING_TEAM_H_

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "training/batch.h"

namespace tessocl::training {

// An arena, and the lines that wait there for their way back.
struct Desk {
  std::unique_ptr<Arena> arena;
  std::optional<Batch> waiting;
};

class Team {
 public:
  // `state` is the arena that has the whole state. Nothing else may change it meanwhile.
  Team(const Plan& plan, Arena& state, std::function<std::unique_ptr<Arena>()> open);

  // Each worker's thread may call these two. A desk has the present weights.
  Desk& DeskOf(int32_t worker);
  // `place` counts a step's lines from 0. Some may never come.
  void Add(int32_t place, std::vector<float> gradients);

  // Ends the step, while no worker is busy. Throws Declined if a weight leaves its range.
  void Update(const std::vector<TessOclUpdate>& updates);

 private:
  struct Worker {
    Desk desk;
    uint64_t step = 0;  // Whose weights it has.
  };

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
