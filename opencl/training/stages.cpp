// SPDX-License-Identifier: Apache-2.0

#include "training/stages.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "common/settings.h"
#include "network/arrays.h"
#include "runtime/stopwatch.h"

namespace tessocl::training {

struct Stages::State {
  void Load(const Call& call, const OpenArena& open) {
    const int32_t first_learner =
        *static_cast<const int32_t*>(call.Get("first_learner", TESSOCL_INTS, sizeof(int32_t)).data);
    Require(call.model && !call.model->integer(), "only a float model can be trained");
    arena.reset();
    plan.emplace(call.model, first_learner);
    const Input& state = call.Get("state", TESSOCL_WORDS, plan->StateBytes());
    std::unique_ptr<Arena> fresh = open(call.model);
    fresh->Load({state.data, state.bytes});
    arena = std::move(fresh);
    width = 0;
  }

  void Forward(Call& call) {
    width = 0;
    std::vector<NetworkLine> lines = LinesOf(call);
    Require(lines.size() == 1 && plan->model().Takes(lines[0]),
            "a line's width or contrast is out of range");
    Require(plan->ReadOutput(arena->Run(plan->Forward(lines[0])), lines[0]),
            "a weight of the network is out of range");
    lines[0].done = 1;
    DeliverDone(lines, call);
    width = lines[0].width;
  }

  void Backward(const Call& call) {
    Require(width != 0, "no line has gone forward");
    const Input& deltas = call.Get("deltas", TESSOCL_FLOATS, plan->model().OutputBytes(width));
    std::vector<TessOclUpdate> updates(plan->model().layers().size());
    const Input& given = call.Get("updates", TESSOCL_FLOATS, BytesOf(updates).size);
    std::memcpy(updates.data(), given.data, given.bytes);
    arena->Run(
        plan->Backward(std::exchange(width, 0), static_cast<const float*>(deltas.data), updates));
  }

  Stopwatch unused;  // Under the lock of all states.
  std::mutex mutex;
  std::optional<Plan> plan;
  std::unique_ptr<Arena> arena;
  int width = 0;  // Of the line that waits for its way back, or 0.
};

std::shared_ptr<Stages::State> Stages::Find(const Call& call) {
  // It goes after the lock, since that calls the driver.
  std::shared_ptr<State> dropped;
  const std::lock_guard lock(mutex_);
  if (states_.count(call.owner) == 0) {
    Require(call.stage == "load", "the state of the training is gone");
    if (states_.size() >= most_states_) {
      const auto idle = std::find_if(states_.begin(), states_.end(), [](const auto& entry) {
        return entry.second->unused.Milliseconds() > 1000 * GetSettings().timeout_seconds;
      });
      Require(idle != states_.end(), "the device trains enough other networks");
      dropped = states_.extract(idle).mapped();
    }
    states_[call.owner] = std::make_shared<State>();
  }
  states_[call.owner]->unused = {};
  return states_[call.owner];
}

void Stages::Run(Call& call) {
  const std::shared_ptr<State> state = Find(call);
  const std::lock_guard lock(state->mutex);
  if (call.stage == "load") {
    return state->Load(call, open_);
  }
  Require(state->arena && call.model && call.model->identity() == state->plan->model().identity(),
          "no state was loaded for that model");
  try {
    if (call.stage == "forward") {
      state->Forward(call);
    } else if (call.stage == "backward") {
      state->Backward(call);
    } else if (void* const room = call.Make("state", TESSOCL_WORDS, state->plan->StateBytes())) {
      state->arena->Save({room, state->plan->StateBytes()});
    }
  } catch (const Failure&) {
    state->arena.reset();  // It may be half updated.
    throw;
  }
}

void Stages::Forget(uint64_t owner) {
  std::unique_lock lock(mutex_);
  const auto dropped = states_.extract(owner);
  lock.unlock();
}

}  // namespace tessocl::training
