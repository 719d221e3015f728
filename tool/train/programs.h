// SPDX-License-Identifier: Apache-2.0
//
// Runs `lstmtraining` and `lstmeval` in the temporary folder. Whatever fails throws BadFile.

#ifndef TESSOCL_TOOL_TRAIN_PROGRAMS_H_
#define TESSOCL_TOOL_TRAIN_PROGRAMS_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tool/base/process.h"
#include "tool/train/recipe.h"

namespace tessocl::train {

struct ProgramPaths {
  std::string trainer;
  std::string tester;
};

class Programs {
 public:
  // `show` is called several times a second, with the lines done and the error on the latest.
  using Show = std::function<void(int, std::optional<double>)>;

  Programs(ProgramPaths paths, const Recipe& recipe, const Truth& truth, const Folder& temporary,
           StatusLine& status);
  ~Programs();
  Programs(const Programs&) = delete;
  Programs& operator=(const Programs&) = delete;

  // Takes the checkpoint, which is empty at first, on to that many lines. Returns the error rate on
  // the latest of them. A patched trainer stays for the next call, which must bring that
  // checkpoint.
  std::optional<double> Train(std::string& checkpoint, int iterations, const Show& show);
  // Lets such a trainer begin the next call's work.
  void TrainAhead(int iterations);
  void EndTraining();
  // A whole .traineddata, from a checkpoint or a network.
  std::string ModelOf(const std::string& checkpoint, bool integer);
  // What the model reads in each line, from left to right.
  std::vector<std::string> Read(const std::string& model, const Lines& lines, const Show& show);

 private:
  class Job;
  struct Training;

  void StartTraining(const std::string& checkpoint, int iterations);

  const ProgramPaths paths_;
  const Recipe& recipe_;
  const Truth& truth_;
  const Folder& temporary_;
  StatusLine& status_;
  std::unique_ptr<Training> training_;
};

}  // namespace tessocl::train

#endif  // TESSOCL_TOOL_TRAIN_PROGRAMS_H_
