// SPDX-License-Identifier: Apache-2.0
//
// Training with several lines a step, for `tesseract-opencl train --lines-per-step`.
//
// The module learns the lines of a step together, when the trainer's loop comes to the first of
// them. The loop only gets what was read in each line, so its error rates and its decisions work as
// ever.

#ifndef TESSOCL_GLUE_TRAINING_STEPS_H_
#define TESSOCL_GLUE_TRAINING_STEPS_H_

#include <deque>
#include <future>

#include "base/reservation.h"
#include "training/lstmf.h"
#include "training/module_trainer.h"

namespace tessocl::glue {

// 0 unless the private variable asks for steps.
int LinesPerStep();

class Steps {
 public:
  Steps(tesseract::LSTMRecognizer& trainer, ModuleTrainer& module, const UpdateSettings& settings,
        const tesseract::DocumentCache& samples, Round round);

  // Whether the trainer's present line is one of those.
  bool HasLine() const { return Present() < lines_.size(); }
  // For such a line. Returns null if nothing was learnt from it.
  const LineOfStep* Take();
  // Whether a device made the last step.
  bool on_device() const { return on_device_; }

 private:
  struct Line : ModuleTrainer::Line {
    SamplePtr sample;
    tesseract::TRand generator;
  };

  size_t Present() const { return trainer_.sample_iteration() - first_serial_; }
  size_t EndOfStep(size_t first) const;
  // Leaves a line without an image if it cannot be learnt from. A second call does nothing.
  void Prepare(Line& line) const;
  void PrepareStep(size_t first);
  // These two give the same weights.
  void LearnOnCores(size_t first, const UpdateSettings& settings);
  void LearnOnDevice(size_t first, const UpdateSettings& settings);
  void LearnNextStep();

  const tesseract::LSTMRecognizer& trainer_;
  ModuleTrainer& module_;
  const UpdateSettings settings_;
  const Encode encode_;
  const int first_serial_;
  const int first_iteration_;
  const int size_;
  const float share_of_rate_;
  Reservation memory_;
  int threads_;
  std::deque<Line> lines_;
  size_t learnt_ = 0;
  bool on_device_ = false;
  tesseract::NetworkIO errors_;
  LineOfStep taken_;
  std::future<void> preparing_;  // The last member, since it uses the others.
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_TRAINING_STEPS_H_
