// SPDX-License-Identifier: Apache-2.0
//
// A training as stock's tools take it: their files and their commands. The command runs these, and
// `--keep` writes the same.

#ifndef TESSOCL_TOOL_TRAIN_RECIPE_H_
#define TESSOCL_TOOL_TRAIN_RECIPE_H_

#include <string>
#include <vector>

#include "tool/train/outputs.h"

namespace tessocl::train {

using Arguments = std::vector<std::string>;

// `inputs` is the folder of the files, and `work` that of the checkpoints. The first may be empty.
class Recipe {
 public:
  static constexpr const char* kOutput = "model";
  static constexpr const char* kCheckpoint = "model_checkpoint";

  // `base` has no network if one is to be trained from nothing.
  Recipe(const Options& options, Traineddata base, const Truth& truth);

  Files InputFiles(const std::string& inputs) const;
  // With a script that trains for that many lines.
  Files KeptFiles(int iterations) const;

  Arguments Training(const std::string& inputs, const std::string& work, int iterations) const;
  // For that command.
  std::map<std::string, std::string> Variables() const;
  static Arguments Conversion(const std::string& inputs, const std::string& checkpoint,
                              bool integer, const std::string& model);

  // Of all that the checkpoints depend on.
  uint64_t Fingerprint() const;

  bool in_steps() const { return options_.lines_per_step > 1; }
  bool from_nothing() const { return base_.parts[Traineddata::kNetwork].empty(); }
  const Traineddata& base() const { return base_; }
  const Alphabet& alphabet() const { return alphabet_; }

 private:
  std::string LearningRate() const;
  std::string Script(int iterations) const;

  const Options& options_;
  const Truth& truth_;
  const Traineddata base_;
  Alphabet alphabet_;
  Traineddata starter_;
};

}  // namespace tessocl::train

#endif  // TESSOCL_TOOL_TRAIN_RECIPE_H_
