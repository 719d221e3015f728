// SPDX-License-Identifier: Apache-2.0

#include "training/stages.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "common/settings.h"
#include "network/arrays.h"
#include "runtime/stopwatch.h"
#include "training/team.h"

namespace tessocl::training {
namespace {

int32_t NumberIn(const Call& call, const char* name) {
  return *static_cast<const int32_t*>(call.Get(name, TESSOCL_INTS, sizeof(int32_t)).data);
}

}  // namespace

struct Stages::State {
  void Load(const Call& call, const OpenArena& open) {
    const int32_t first_learner = NumberIn(call, "first_learner");
    Require(call.model && !call.model->integer(), "only a float model can be trained");
    team.reset();
    own.waiting.reset();
    own.arena.reset();
    plan.emplace(call.model, first_learner);
    const Input& state = call.Get("state", TESSOCL_WORDS, plan->StateBytes());
    std::unique_ptr<Arena> fresh = open(call.model);
    fresh->Load({state.data, state.bytes});
    own.arena = std::move(fresh);
  }

  void Forward(Desk& desk, Call& call) const {
    desk.waiting.reset();
    std::vector<NetworkLine> lines = LinesOf(call);
    desk.waiting.emplace(*plan, *desk.arena, lines);
    DeliverDone(lines, call);
  }

  static Batch TakeWaiting(Desk& desk) {
    Require(desk.waiting.has_value(), "no line has gone forward");
    Batch batch = std::move(*desk.waiting);
    desk.waiting.reset();
    return batch;
  }

  std::vector<const float*> DeltasIn(const Call& call, const std::vector<int>& widths) const {
    const std::vector<const Input*> given = call.Inputs("deltas", TESSOCL_FLOATS);
    Require(given.size() == widths.size(), "the deltas are for other lines");
    std::vector<const float*> deltas(given.size());
    for (size_t line = 0; line < given.size(); ++line) {
      if (given[line]->bytes != 0) {
        Require(given[line]->data != nullptr &&
                    given[line]->bytes == plan->model().OutputBytes(widths[line]),
                "the deltas do not have their line's size");
        deltas[line] = static_cast<const float*>(given[line]->data);
      }
    }
    return deltas;
  }

  std::vector<TessOclUpdate> UpdatesIn(const Call& call) const {
    std::vector<TessOclUpdate> updates(plan->model().layers().size());
    const Input& given = call.Get("updates", TESSOCL_FLOATS, BytesOf(updates).size);
    std::memcpy(updates.data(), given.data, given.bytes);
    return updates;
  }

  void Backward(const Call& call) {
    Batch batch = TakeWaiting(own);
    team.reset();  // Its weights would be out of date.
    batch.Learn(DeltasIn(call, batch.widths()), UpdatesIn(call));
  }

  // The workers don't hold the lock.
  void RunInTeam(Call& call, const OpenArena& open, std::unique_lock<std::mutex> lock) {
    if (!team) {
      team.emplace(*plan, *own.arena, [&open, model = call.model] { return open(model); });
    }
    if (call.stage == "team_update") {
      return team->Update(UpdatesIn(call));
    }
    lock.unlock();
    Desk& desk = team->DeskOf(NumberIn(call, "worker"));
    if (call.stage == "team_forward") {
      return Forward(desk, call);
    }
    const std::vector<int> widths = TakeWaiting(desk).widths();
    const std::vector<const float*> deltas = DeltasIn(call, widths);
    Require(deltas.size() == 1 && deltas[0] != nullptr, "a worker takes one line");
    team->Add(NumberIn(call, "place"), desk.arena->Run(plan->Gradients(widths[0], deltas[0])));
  }

  Stopwatch unused;  // Under the lock of all states.
  std::mutex mutex;
  std::optional<Plan> plan;
  Desk own;
  std::optional<Team> team;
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
  std::unique_lock lock(state->mutex);
  if (call.stage == "load") {
    return state->Load(call, open_);
  }
  Require(
      state->own.arena && call.model && call.model->identity() == state->plan->model().identity(),
      "no state was loaded for that model");
  if (IsForTeam(call.stage)) {
    return state->RunInTeam(call, open_, std::move(lock));
  }
  try {
    if (call.stage == "forward") {
      state->Forward(state->own, call);
    } else if (call.stage == "backward") {
      state->Backward(call);
    } else if (void* const room = call.Make("state", TESSOCL_WORDS, state->plan->StateBytes())) {
      state->own.arena->Save({room, state->plan->StateBytes()});
    }
  } catch (const Failure&) {
    state->own.arena.reset();  // It may be half updated.
    throw;
  }
}

void Stages::Forget(uint64_t owner) {
  std::unique_lock lock(mutex_);
  const auto dropped = states_.extract(owner);
  lock.unlock();
}

}  // namespace tessocl::training
