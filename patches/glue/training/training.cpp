// SPDX-License-Identifier: Apache-2.0

#include "training/training.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/parallel_for.h"
#include "base/per_thread.h"
#include "lines/model_export.h"
#include "module/loader.h"
#include "training/probe.h"

namespace tessocl::glue {

using tesseract::NetworkAccess;

Training::Training(tesseract::LSTMRecognizer& trainer, const tesseract::DocumentCache* samples)
    : trainer_(trainer),
      root_(NetworkAccess::Root(trainer)),
      samples_(samples),
      table_(Table()),
      asks_module_(table_ != nullptr) {}

// The text is empty if the module has logged the reason itself.
const char* Training::Obstacle() {
  const LayerList layers(root_, trainer_.IsIntMode());
  if (layers.integer() || !layers.obstacle().empty()) {
    return "the network has layers, or an order of layers, that no kernel trains";
  }
  for (const char* const obstacle : {ExportObstacle(layers), TrainingObstacle(root_)}) {
    if (obstacle != nullptr) {
      return obstacle;
    }
  }
  // The copies of the state, a long line's values, and the jobs that a device may lose.
  if (memory_.Add(1, static_cast<uint64_t>(64 * layers.weights()) + (uint64_t{128} << 20)) == 0) {
    return "memory is short";
  }
  auto& verdicts =
      PerThread<std::map<std::tuple<const void*, double, bool>, std::optional<bool>>>();
  std::optional<bool>& alike =
      verdicts[{ChosenRoutines()[0], layers.weights(), root_.TestFlag(tesseract::NF_ADAM)}];
  if (!alike) {
    alike = TrainsAlike(*table_, trainer_, layers);
  }
  if (!alike) {
    return "";
  }
  return *alike ? nullptr : "this Tesseract was compiled to round otherwise in training";
}

bool Training::Open() {
  if (module_ || !asks_module_ || AwaitsUpdate(root_)) {
    return module_.has_value();
  }
  const char* const obstacle = Obstacle();
  asks_module_ = obstacle == nullptr && module_.emplace(*table_, trainer_, root_).is_open();
  if (!asks_module_) {
    LeaveToTesseract(obstacle != nullptr && *obstacle != '\0' ? obstacle : nullptr);
  }
  return asks_module_;
}

int Training::LeaveToTesseract(const char* reason) {
  if (reason != nullptr && table_ != nullptr) {
    table_->log_reason("training", reason);
  }
  steps_.reset();
  line_in_step_ = false;
  module_.reset();
  memory_.Release();
  line_in_module_ = false;
  line_start_ = Clock::now();
  return 0;
}

PixPtr Training::TakeImage(const tesseract::ImageData& sample) {
  const int height = root_.NumInputs();
  PixPtr image = next_image_.valid() ? next_image_.get() : nullptr;
  if (!next_sample_ || next_sample_->image_data() != sample.image_data()) {
    image = ScaledImage(sample, height);
  }
  next_sample_ = samples_ != nullptr && PageThreads() > 1
                     ? LoadedSample(*samples_, trainer_.sample_iteration() + 1)
                     : nullptr;
  if (next_sample_) {
    // With both policies, it runs at its turn if no thread can be had.
    next_image_ = std::async(std::launch::async | std::launch::deferred, ScaledImage,
                             std::cref(*next_sample_), height);
  }
  return image;
}

// Follows LSTMRecognizer::RecognizeLine. What went forward last is what is learnt from.
bool Training::RunForward(Pix* image, float invert_threshold, tesseract::NetworkIO* outputs) {
  float confidence = 0;
  const auto run = [&] {
    if (!module_->Forward(image, NetworkAccess::SeededGenerator(trainer_), outputs)) {
      return false;
    }
    if (invert_threshold > 0) {
      float least = 0;
      float deviation = 0;
      trainer_.OutputStats(*outputs, &least, &confidence, &deviation);
    }
    return true;
  };
  const auto run_inverted = [&] { return pixInvert(image, image) != nullptr && run(); };
  if (!run()) {
    return false;
  }
  const float upright = confidence;
  return upright >= invert_threshold ||
         (run_inverted() && (confidence > upright || run_inverted()));
}

int Training::AllowSteps(Round round) {
  if (LinesPerStep() == 0 || samples_ == nullptr ||
      trainer_.OutputLossType() != tesseract::LT_CTC) {
    return 0;
  }
  round_ = std::move(round);
  return round_.end_iteration;
}

UpdateSettings Training::Settings() const {
  return {trainer_.learning_rate(), NetworkAccess::Momentum(trainer_),
          NetworkAccess::AdamBeta(trainer_), trainer_.training_iteration() + 1};
}

const LineOfStep* Training::TakeLineOfStep() {
  if (round_.encode && IsUsual(root_, Settings()) && Open()) {
    steps_.emplace(trainer_, *module_, Settings(), *samples_, std::exchange(round_, {}));
  }
  line_in_step_ = steps_ && steps_->HasLine();
  if (!line_in_step_) {
    steps_.reset();
    return nullptr;
  }
  line_start_ = Clock::now();
  const LineOfStep* const line = steps_->Take();
  if (line != nullptr) {
    Count(steps_->on_device(), line->errors->Width());
  }
  return line;
}

int Training::Forward(const tesseract::ImageData& sample, bool upside_down,
                      tesseract::NetworkIO* outputs) {
  if (table_ == nullptr || line_in_step_) {
    return 0;  // Tesseract says what is wrong with a line that its step has left.
  }
  if (!IsUsual(root_, Settings())) {
    return LeaveToTesseract("a learning rate or the momentum is out of range");
  }
  const PixPtr image = Open() ? TakeImage(sample) : nullptr;
  if (!image) {
    return LeaveToTesseract(nullptr);
  }
  if (!IsLearnable(image.get(), module_->layers().step())) {
    return 0;  // Tesseract refuses it before it needs the weights.
  }
  if (upside_down) {
    pixRotate180(image.get(), image.get());
  }
  line_start_ = Clock::now();
  line_in_module_ = RunForward(image.get(), InvertThreshold(sample), outputs);
  forward_time_ = Clock::now() - line_start_;
  if (!line_in_module_) {
    asks_module_ = false;
    return LeaveToTesseract(nullptr);
  }
  return pixGetWidth(image.get()) * pixGetHeight(image.get());
}

void Training::Learn(const tesseract::NetworkIO& deltas, const UpdateSettings& settings,
                     const std::function<void()>& own_code) {
  bool on_device = false;
  if (std::exchange(line_in_module_, false)) {
    line_start_ = Clock::now() - forward_time_;
    on_device = module_->Backward(deltas, settings);
  } else if (!line_in_step_) {
    own_code();
  }
  Count(on_device, deltas.Width());
}

void Training::Count(bool on_device, int steps) const {
  if (table_ != nullptr) {
    table_->count_training(
        on_device ? 1 : 0, static_cast<double>(root_.num_weights()) * steps,
        std::chrono::duration<double, std::milli>(Clock::now() - line_start_).count());
  }
}

}  // namespace tessocl::glue
