// SPDX-License-Identifier: Apache-2.0
//
// The stages of training, for any backend. All need a model, which gives only the shapes, and an
// owner, whose state they work on.
//
//   "load"      "state", words in Plan's layout, and the int "first_learner"
//   "forward"   one line with its own noise, as in network/arrays.h. Its outputs come before the
//               softmax.
//   "backward"  "deltas", floats in the shape of the last line's outputs, and "updates", the floats
//               of a TessOclUpdate for each layer
//   "step"      one update from several lines, as for "forward". Each has its "codes" too, as in
//               ctc.h, and its outputs are a LabelledLine's. "updates" as above. A line that
//               cannot be learnt from is not done.
//   "save"      gives "state"
//
// The native back end also has "step" in parts, for a Team. Threads may make the first call at
// once, each with another int "worker".
//
//   "team_line"    one line as for "step", and the int "place" of the line in its step
//   "team_update"  "updates"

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
    return stage == "load" || stage == "forward" || stage == "backward" || stage == "step" ||
           stage == "save";
  }
  static bool IsForTeam(std::string_view stage) {
    return stage == "team_line" || stage == "team_update";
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
