// SPDX-License-Identifier: Apache-2.0
//
// How far a training has come, in one file that is whole or absent. docs/training.md has the
// format.

#ifndef TESSOCL_TOOL_TRAIN_STATE_H_
#define TESSOCL_TOOL_TRAIN_STATE_H_

#include <optional>
#include <string>

#include "runtime/json.h"
#include "tool/train/outputs.h"
#include "tool/train/schedule.h"

namespace tessocl::train {

struct State {
  Curve curve;
  std::string checkpoint = {};  // The trainer's, at the curve's end.
  std::string best = {};        // The network at the curve's best point.

  int iterations() const { return curve.back().iterations; }
};

JsonValue JsonOf(const Curve& curve);

class StateFile {
 public:
  // `origin` is the digest of all that the training depends on.
  StateFile(const Outputs& outputs, uint64_t origin);

  // None if it is absent or damaged. Throws WrongCall for that of a later release.
  std::optional<State> Load() const;
  void Save(const State& state) const;

  // Whether other trainings for the same output have left theirs.
  bool HasRivals() const { return !Rivals().empty(); }
  void RemoveRivals() const;

 private:
  std::vector<std::filesystem::path> Rivals() const;

  const Outputs& outputs_;
  std::string prefix_;
  std::string path_;
};

}  // namespace tessocl::train

#endif  // TESSOCL_TOOL_TRAIN_STATE_H_
