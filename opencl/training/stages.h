// SPDX-License-Identifier: Apache-2.0
//
// The stages of training, for any backend. All need a model, which gives only the shapes, and an
// owner, whose state they work on.
//
//   "load"      "state", words in Plan's layout, and the int "first_learner"
//   "forward"   lines with their own noise, as in network/arrays.h. Their outputs come before the
//               softmax.
//   "backward"  "deltas" for each of those lines: floats in the shape of its outputs, or none to
//               pass it over. "updates", the floats of a TessOclUpdate for each layer.
//   "save"      gives "state"
//
// The native back end also has those of a Team. Threads may make the first two calls at once, each
// with another int "worker".
//
//   "team_forward"   as "forward", for one line
//   "team_backward"  "deltas", and the int "place" of the line in its step
//   "team_update"    "updates"

#ifndef TESSOCL_TRAINING_STAGES_H_
#define TESSOCL_TRAINING_STAGES_H_

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "runtime/call.h"
#include "training/plan.h"

namespace tessocl::training {

// Any thread may call any function. They throw Declined, or whatever an arena throws.
class Stages {
 public:
  using OpenArena = std::function<std::unique_ptr<Arena>(const ModelPtr&)>;

  // A state beyond `most_states` is declined, unless another has been unused for the timeout.
  Stages(OpenArena open, size_t most_states) : open_(std::move(open)), most_states_(most_states) {}

  static bool Has(std::string_view stage) {
    return stage == "load" || stage == "forward" || stage == "backward" || stage == "save";
  }
  static bool IsForTeam(std::string_view stage) {
    return stage == "team_forward" || stage == "team_backward" || stage == "team_update";
  }
  void Run(Call& call);
  void Forget(uint64_t owner);

 private:
  struct State;

  std::shared_ptr<State> Find(const Call& call);

  const OpenArena open_;
  const size_t most_states_;
  std::mutex mutex_;
  std::map<uint64_t, std::shared_ptr<State>> states_;
};

}  // namespace tessocl::training

#endif  // TESSOCL_TRAINING_STAGES_H_
