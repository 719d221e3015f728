// SPDX-License-Identifier: Apache-2.0

#include "training/training_hooks.h"

#include <algorithm>
#include <cfenv>
#include <cstdlib>
#include <utility>

#include "base/freed_memory.h"
#include "base/parallel_for.h"
#include "base/system.h"
#include "base/tool_channel.h"
#include "common/training_pauses.h"
#include "training/evaluation.h"
#include "training/training.h"

namespace tessocl::glue {
namespace {

thread_local Training* current_training = nullptr;
thread_local Evaluation* current_evaluation = nullptr;

// The trainer's error rate is that of so many lines.
constexpr int kLongestRound = 1000;

// `lstmtraining --debug_float` is there to stop in Tesseract's own arithmetic.
bool TrapsFloats() {
#ifdef __GLIBC__
  return fegetexcept() > 0;
#else
  return false;
#endif
}

void KeepMemoryInCommand() {
  if (InCommand()) {
    KeepFreedMemory(1);
  }
}

}  // namespace

int EndOfLongRound(int iteration, int max_iterations) {
  int pause = 0;
  while (pause <= iteration) {
    pause = PauseAfter(pause);
  }
  return std::min({pause, iteration + kLongestRound, max_iterations});
}

void AwaitMore(const char* model_output, int iteration, int* max_iterations) {
  if (iteration >= *max_iterations && HasToolChannel(model_output) && ReplyToTool("0\n")) {
    *max_iterations = static_cast<int>(std::strtol(NextRequestOfTool().c_str(), nullptr, 10));
  }
}

TrainingScope::TrainingScope(tesseract::LSTMRecognizer& trainer,
                             const tesseract::DocumentCache* samples)
    : outer_(current_training) {
  if (outer_ == nullptr || &outer_->trainer() != &trainer) {
    KeepMemoryInCommand();
    training_ = std::make_unique<Training>(trainer, samples);
    current_training = training_.get();
  }
}

TrainingScope::~TrainingScope() {
  Close();
}

int TrainingScope::AllowSteps(Round round) const {
  return training_ ? training_->AllowSteps(std::move(round)) : 0;
}

void TrainingScope::Close() {
  if (training_) {
    training_.reset();
    current_training = outer_;
  }
}

EvaluationScope::EvaluationScope(tesseract::LSTMRecognizer& trainer,
                                 const tesseract::DocumentCache& samples, int count,
                                 FindTargets find_targets)
    : evaluation_(std::make_unique<Evaluation>(trainer, samples, count, std::move(find_targets))),
      outer_(std::exchange(current_evaluation, evaluation_.get())) {
  KeepMemoryInCommand();
}

EvaluationScope::~EvaluationScope() {
  current_evaluation = outer_;
}

bool RecognizeSample(tesseract::LSTMRecognizer& trainer, const tesseract::ImageData& sample,
                     bool debug, bool upside_down, tesseract::NetworkIO* inputs,
                     tesseract::NetworkIO* outputs) {
  // Samples are told apart by their bytes, which some builds do not keep.
  const bool watched = debug || TrapsFloats() || sample.image_data().empty();
  int pixels = 0;
  if (current_training != nullptr && &current_training->trainer() == &trainer) {
    pixels = watched
                 ? current_training->LeaveToTesseract("a line is being debugged, or has no image")
                 : current_training->Forward(sample, upside_down, outputs);
  } else if (current_evaluation != nullptr && !watched && !upside_down) {
    pixels = current_evaluation->Take(sample, outputs);
  }
  if (pixels > 0) {
    inputs->Resize2d(trainer.IsIntMode(), pixels, 1);
  }
  return pixels > 0;
}

bool RecallTargets(const std::vector<int>& labels, tesseract::NetworkIO* outputs,
                   tesseract::NetworkIO* targets) {
  return current_evaluation != nullptr && current_evaluation->Recall(labels, outputs, targets);
}

const LineOfStep* TakeLineOfStep() {
  return current_training->TakeLineOfStep();
}

void SideBySide(const std::function<void()>& one, const std::function<void()>& other) {
  ParallelFor(2, PageThreads(),
              [&](size_t index, int /*worker*/) { (index == 0 ? one : other)(); });
}

void Learn(const tesseract::NetworkIO& deltas, const UpdateSettings& settings,
           const std::function<void()>& own_code) {
  current_training->Learn(deltas, settings, own_code);
}

}  // namespace tessocl::glue
