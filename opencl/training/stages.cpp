// SPDX-License-Identifier: Apache-2.0

#include "training/stages.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "common/settings.h"
#include "network/arrays.h"
#include "runtime/stopwatch.h"
#include "training/batch.h"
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
    arena.reset();
    waiting_width = 0;
    plan.emplace(call.model, first_learner);
    const Input& state = call.Get("state", TESSOCL_WORDS, plan->StateBytes());
    std::unique_ptr<Arena> fresh = open(call.model);
    fresh->Load({state.data, state.bytes});
    arena = std::move(fresh);
  }

  void Forward(Call& call) {
    waiting_width = 0;
    std::vector<NetworkLine> lines = LinesOf(call);
    Require(lines.size() == 1 && plan->model().Takes(lines[0]),
            "a line's width or contrast is out of range");
    Require(plan->ReadOutput(arena->Run(plan->Forward(lines[0])), lines[0]),
            "a weight of the network is out of range");
    lines[0].done = 1;
    DeliverDone(lines, call);
    waiting_width = lines[0].width;
  }

  std::vector<TessOclUpdate> UpdatesIn(const Call& call) const {
    std::vector<TessOclUpdate> updates(plan->model().layers().size());
    const Input& given = call.Get("updates", TESSOCL_FLOATS, BytesOf(updates).size);
    std::memcpy(updates.data(), given.data, given.bytes);
    return updates;
  }

  void Backward(const Call& call) {
    Require(waiting_width != 0, "no line has gone forward");
    const auto* const deltas = static_cast<const float*>(
        call.Get("deltas", TESSOCL_FLOATS, plan->model().OutputBytes(waiting_width)).data);
    const std::vector<TessOclUpdate> updates = UpdatesIn(call);
    team.reset();  // Its weights would be out of date.
    arena->Run(plan->Backward(std::exchange(waiting_width, 0), deltas, updates));
  }

  // Those that can be learnt from. It tells the caller which they are.
  std::vector<LabelledLine> LabelledLinesOf(Call& call) const {
    const Model& model = plan->model();
    std::vector<NetworkLine> lines = LinesOf(call, kSummaryFloats);
    const std::vector<const Input*> texts = call.Inputs("codes", TESSOCL_INTS);
    Require(texts.size() == lines.size() && call.HasAllData(), "a line lacks its codes");
    std::vector<LabelledLine> usable;
    for (size_t i = 0; i < lines.size(); ++i) {
      const auto* const first = static_cast<const int32_t*>(texts[i]->data);
      Codes codes(first, first + texts[i]->bytes / sizeof(int32_t));
      if (model.Takes(lines[i]) && HasPath(codes, model.outputs(), model.Steps(lines[i].width))) {
        lines[i].done = 1;
        usable.push_back({lines[i], std::move(codes)});
      }
    }
    DeliverDone(lines, call);
    return usable;
  }

  void LearnStep(Call& call) {
    waiting_width = 0;
    team.reset();
    LearnTogether(*plan, *arena, LabelledLinesOf(call), UpdatesIn(call));
  }

  // The workers don't hold the lock.
  void RunInTeam(Call& call, const OpenArena& open, std::unique_lock<std::mutex> lock) {
    if (!team) {
      team.emplace(*plan, *arena, [&open, model = call.model] { return open(model); });
    }
    if (call.stage == "team_update") {
      return team->Update(UpdatesIn(call));
    }
    lock.unlock();
    for (const LabelledLine& line : LabelledLinesOf(call)) {
      team->Learn(NumberIn(call, "worker"), NumberIn(call, "place"), line);
    }
  }

  Stopwatch unused;  // Under the lock of all states.
  std::mutex mutex;
  std::optional<Plan> plan;
  std::unique_ptr<Arena> arena;
  int waiting_width = 0;  // Of the line that waits there for its way back.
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
  Require(state->arena && call.model && call.model->identity() == state->plan->model().identity(),
          "no state was loaded for that model");
  if (IsForTeam(call.stage)) {
    return state->RunInTeam(call, open_, std::move(lock));
  }
  try {
    if (call.stage == "forward") {
      state->Forward(call);
    } else if (call.stage == "backward") {
      state->Backward(call);
    } else if (call.stage == "step") {
      state->LearnStep(call);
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
