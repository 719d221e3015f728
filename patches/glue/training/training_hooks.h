// SPDX-License-Identifier: Apache-2.0
//
// What Tesseract's trainer and tester call.

#ifndef TESSOCL_GLUE_TRAINING_TRAINING_HOOKS_H_
#define TESSOCL_GLUE_TRAINING_TRAINING_HOOKS_H_

#include <tesseract/export.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace tesseract {
class DocumentCache;
class ImageData;
class LSTMRecognizer;
class NetworkIO;
}  // namespace tesseract

namespace tessocl::glue {

class Evaluation;
class Training;

// Finds a text's labels, clips the outputs and finds their targets, or returns false. Any thread
// may call it.
using FindTargets =
    std::function<bool(const std::string& text, std::vector<int>* labels,
                       tesseract::NetworkIO* outputs, tesseract::NetworkIO* targets)>;

// The library has neither of these two classes.
template <typename Ctc, typename Trainer>
FindTargets TargetsOf(const Trainer& trainer) {
  return [&trainer](const std::string& text, std::vector<int>* labels, auto* outputs,
                    auto* targets) {
    Ctc::NormalizeProbs(outputs);
    return trainer.EncodeString(text, labels) &&
           Ctc::ComputeCTCTargets(*labels, trainer.null_char(), outputs->float_array(), targets);
  };
}

// Finds a text's labels, or returns false. Any thread may call it.
using Encode = std::function<bool(const std::string& text, std::vector<int>* labels)>;

// The lines that a trainer takes before it next needs its weights.
struct Round {
  int end_iteration = 0;
  double error = 0;  // In percent, on the latest lines.
  Encode encode;
};

template <typename Trainer>
Round RoundOf(const Trainer& trainer, int end_iteration) {
  return {end_iteration, trainer.CharError(),
          [&trainer](const std::string& text, std::vector<int>* labels) {
            return trainer.EncodeString(text, labels);
          }};
}

// Where a round of steps ends that starts at that iteration. The weights then come back from the
// module, and a checkpoint is written, which costs as much as many steps.
TESS_API int EndOfLongRound(int iteration, int max_iterations);

// For `lstmtraining` after each round. If `tesseract-opencl train` has started it with a pipe that
// is named by `model_output` (base/tool_channel.h), then after the last round it writes a line
// there, and waits for a larger number of iterations.
TESS_API void AwaitMore(const char* model_output, int iteration, int* max_iterations);

// A line that a step has learnt from.
struct LineOfStep {
  std::vector<int> truth;
  std::vector<int> read;
  const tesseract::NetworkIO* errors = nullptr;  // The largest of each time step.
};

// The trainer's present line, or null if the trainer must do it. It needs a TrainingScope.
TESS_API const LineOfStep* TakeLineOfStep();

// While it is open, the trainer's weights may be in the module, and its own copy out of date.
// Within a scope for the same trainer, it does nothing.
class TESS_API TrainingScope {
 public:
  // `samples` has the lines that come next, and may be null.
  TrainingScope(tesseract::LSTMRecognizer& trainer, const tesseract::DocumentCache* samples);
  ~TrainingScope();
  TrainingScope(const TrainingScope&) = delete;
  TrainingScope& operator=(const TrainingScope&) = delete;

  // See steps.h. Returns where their round ends, or 0 if there are no steps.
  int AllowSteps(Round round) const;
  void Close();

 private:
  std::unique_ptr<Training> training_;
  Training* outer_;
};

// While it lives, RecognizeSample works ahead on the `count` samples to come. The trainer's
// iteration is one more than a sample's serial number.
class TESS_API EvaluationScope {
 public:
  EvaluationScope(tesseract::LSTMRecognizer& trainer, const tesseract::DocumentCache& samples,
                  int count, FindTargets find_targets);
  ~EvaluationScope();
  EvaluationScope(const EvaluationScope&) = delete;
  EvaluationScope& operator=(const EvaluationScope&) = delete;

 private:
  std::unique_ptr<Evaluation> evaluation_;
  Evaluation* outer_;
};

// Stands in for the trainer's call of RecognizeLine, but gives `inputs` only their size. If it
// returns false, it has printed nothing, and Tesseract's own code does the work.
TESS_API bool RecognizeSample(tesseract::LSTMRecognizer& trainer,
                              const tesseract::ImageData& sample, bool debug, bool upside_down,
                              tesseract::NetworkIO* inputs, tesseract::NetworkIO* outputs);

// Stands in for FindTargets, if an evaluation has called that ahead.
TESS_API bool RecallTargets(const std::vector<int>& labels, tesseract::NetworkIO* outputs,
                            tesseract::NetworkIO* targets);

// Calls both, on two threads if there are as many.
TESS_API void SideBySide(const std::function<void()>& one, const std::function<void()>& other);

// The arguments of Network::Update.
struct UpdateSettings {
  float rate;
  float momentum;
  float beta;
  int samples;
};

// Learns from the last sample in the module if it went forward there, and else by `own_code`.
// It needs a TrainingScope.
TESS_API void Learn(const tesseract::NetworkIO& deltas, const UpdateSettings& settings,
                    const std::function<void()>& own_code);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_TRAINING_TRAINING_HOOKS_H_
