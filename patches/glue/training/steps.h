// SPDX-License-Identifier: Apache-2.0
//
// Training with several lines a step, for `tesseract-opencl train --lines-per-step`.
//
// The lines of a step are learnt side by side, a step ahead of the trainer's loop. That still gets
// each line's outputs and targets, so its error rates and its decisions work as ever.

#ifndef TESSOCL_GLUE_TRAINING_STEPS_H_
#define TESSOCL_GLUE_TRAINING_STEPS_H_

#include <deque>
#include <future>

#include "base/reservation.h"
#include "training/lstmf.h"
#include "training/module_trainer.h"
#include "training/targets.h"

namespace tessocl::glue {

// 0 unless the private variable asks for steps.
int LinesPerStep();

class Steps {
 public:
  Steps(tesseract::LSTMRecognizer& trainer, ModuleTrainer& module, const UpdateSettings& settings,
        const tesseract::DocumentCache& samples, Round round);

  // Whether the trainer's present line is one of those. The others are for such a line.
  bool HasLine() const { return Present() < lines_.size(); }
  // Returns the pixels that the network has read, or 0 if nothing is learnt from the line.
  int Take(tesseract::NetworkIO* outputs);
  const Targets& targets() const { return lines_[Present()].targets; }
  bool on_device() const { return lines_[Present()].on_device; }

 private:
  struct Line {
    SamplePtr sample;
    tesseract::TRand generator;
    int pixels = 0;
    bool on_device = false;
    tesseract::NetworkIO outputs;
    Targets targets;
  };

  size_t Present() const { return trainer_.sample_iteration() - first_serial_; }
  void StartStep();
  // The line's image, if it can be learnt from.
  ModuleTrainer::Line Prepare(Line& line) const;
  // Returns whether the line has any.
  bool FindTargetsOf(Line& line, const ModuleTrainer::Line& input) const;
  // Both make one step of the lines from `first` on, with the same result.
  void LearnOnCores(size_t first, size_t count, const UpdateSettings& settings);
  void LearnOnDevice(size_t first, size_t count, const UpdateSettings& settings);

  const tesseract::LSTMRecognizer& trainer_;
  ModuleTrainer& module_;
  const UpdateSettings settings_;
  const FindTargets find_targets_;
  const int first_serial_;
  const int first_iteration_;
  const int size_;
  const float share_of_rate_;
  Reservation memory_;
  int threads_;
  std::deque<Line> lines_;
  size_t learnt_ = 0;
  size_t started_ = 0;
  std::future<void> running_;  // The last member, since it uses the others.
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_TRAINING_STEPS_H_
