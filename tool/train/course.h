// SPDX-License-Identifier: Apache-2.0
//
// The main loop of `train`: it trains up to the next pause, tests the held-back lines, saves the
// state, and shows the progress.

#ifndef TESSOCL_TOOL_TRAIN_COURSE_H_
#define TESSOCL_TOOL_TRAIN_COURSE_H_

#include <string>

#include "tool/train/programs.h"
#include "tool/train/state.h"

namespace tessocl::train {

struct Result {
  Curve curve;
  int iterations;
  std::string checkpoint;  // Or only its network.
};

class Course {
 public:
  // `iterations` is 0 if the held-back error is to decide.
  Course(int iterations, const Truth& truth, Programs& programs, const StateFile& file,
         StatusLine& status);

  // `base` is the model before training, or empty.
  State Begin(const std::string& base);
  Result Finish(State state);

 private:
  void Advance(State& state);
  double Test(const std::string& model);
  void Show(int done);

  const int iterations_;
  const Truth& truth_;
  Programs& programs_;
  const StateFile& file_;
  StatusLine& status_;
  const Schedule schedule_;

  // For the bar.
  int first_ = 0;
  int done_ = 0;
  int end_ = 1;
  Stopwatch stopwatch_;
  std::optional<double> training_error_;
  std::optional<double> held_back_error_;
};

}  // namespace tessocl::train

#endif  // TESSOCL_TOOL_TRAIN_COURSE_H_
