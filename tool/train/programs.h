// SPDX-License-Identifier: Apache-2.0
//
// Runs `lstmtraining` and `lstmeval` in the temporary folder. Whatever fails throws BadFile.

#ifndef TESSOCL_TOOL_TRAIN_PROGRAMS_H_
#define TESSOCL_TOOL_TRAIN_PROGRAMS_H_

#include <string>
#include <vector>

#include "tool/train/trainer.h"

namespace tessocl::train {

struct ProgramPaths {
  std::string trainer;
  std::string tester;
};

class Programs {
 public:
  Programs(ProgramPaths paths, const Context& context);

  Trainer& trainer() { return trainer_; }
  // A whole .traineddata, from a checkpoint or a network.
  std::string ModelOf(const std::string& checkpoint, bool integer);
  // What the model reads in each line, from left to right.
  std::vector<std::string> Read(const std::string& model, const Lines& lines,
                                const ShowProgress& show);

 private:
  const ProgramPaths paths_;
  const Context context_;
  Trainer trainer_;
};

}  // namespace tessocl::train

#endif  // TESSOCL_TOOL_TRAIN_PROGRAMS_H_
