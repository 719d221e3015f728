// SPDX-License-Identifier: Apache-2.0
//
// Takes a training from pause to pause with `lstmtraining`. The patched program waits at each
// pause, with its lines and its device ready. Stock's ends there, and is started again from the
// checkpoint.

#ifndef TESSOCL_TOOL_TRAIN_TRAINER_H_
#define TESSOCL_TOOL_TRAIN_TRAINER_H_

#include <memory>
#include <optional>
#include <string>

#include "tool/train/job.h"

namespace tessocl::train {

class Trainer {
 public:
  Trainer(std::string program, const Context& context);
  ~Trainer();
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;

  // Takes the checkpoint, which is empty at first, on to that many lines. Returns the error rate on
  // the latest of them. The next call must bring that checkpoint.
  std::optional<double> Train(std::string& checkpoint, int iterations, const ShowProgress& show);
  // Lets a program that waits begin the next call's work.
  void TrainAhead(int iterations);
  void End();

 private:
  struct Training;

  void Start(const std::string& checkpoint, int iterations);

  const std::string program_;
  const Context context_;
  std::unique_ptr<Training> training_;
};

}  // namespace tessocl::train

#endif  // TESSOCL_TOOL_TRAIN_TRAINER_H_
