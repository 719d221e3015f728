// SPDX-License-Identifier: Apache-2.0
//
// One round of training, during which the module holds the weights. It decides whether the module
// or Tesseract's own code learns each line, and prepares the next line's image meanwhile.

#ifndef TESSOCL_GLUE_TRAINING_TRAINING_H_
#define TESSOCL_GLUE_TRAINING_TRAINING_H_

#include <chrono>
#include <future>
#include <optional>

#include "base/reservation.h"
#include "training/steps.h"

namespace tessocl::glue {

class Training {
 public:
  Training(tesseract::LSTMRecognizer& trainer, const tesseract::DocumentCache* samples);

  const tesseract::LSTMRecognizer& trainer() const { return trainer_; }

  // As in training_hooks.h.
  int AllowSteps(Round round);
  const LineOfStep* TakeLineOfStep();

  // These two return the pixels that the network has read, or 0 if Tesseract must do the line.
  int Forward(const tesseract::ImageData& sample, bool upside_down, tesseract::NetworkIO* outputs);
  // The reason is for the log, and may be null.
  int LeaveToTesseract(const char* reason);

  void Learn(const tesseract::NetworkIO& deltas, const UpdateSettings& settings,
             const std::function<void()>& own_code);

 private:
  using Clock = std::chrono::steady_clock;

  const char* Obstacle();
  bool Open();
  UpdateSettings Settings() const;
  void Count(bool on_device, int steps) const;
  PixPtr TakeImage(const tesseract::ImageData& sample);
  bool RunForward(Pix* image, float invert_threshold, tesseract::NetworkIO* outputs);

  tesseract::LSTMRecognizer& trainer_;
  tesseract::Network& root_;
  const tesseract::DocumentCache* samples_;
  const TessOclTable* table_;
  bool asks_module_;
  Reservation memory_;
  std::optional<ModuleTrainer> module_;

  Round round_;  // Only until the steps begin.
  std::optional<Steps> steps_;

  bool line_in_step_ = false;
  bool line_in_module_ = false;
  Clock::time_point line_start_;
  Clock::duration forward_time_{};

  SamplePtr next_sample_;
  std::future<PixPtr> next_image_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_TRAINING_TRAINING_H_
