// SPDX-License-Identifier: Apache-2.0
//
// Reads the lines of an evaluation in batches, before Tesseract's loop asks for them one by one.

#ifndef TESSOCL_GLUE_TRAINING_EVALUATION_H_
#define TESSOCL_GLUE_TRAINING_EVALUATION_H_

#include <deque>
#include <optional>
#include <vector>

#include "lines/line_reader.h"
#include "training/lstmf.h"
#include "training/targets.h"

namespace tessocl::glue {

class Evaluation {
 public:
  Evaluation(tesseract::LSTMRecognizer& trainer, const tesseract::DocumentCache& samples, int count,
             FindTargets find_targets);

  // Returns the pixels that the network has read, or 0 if Tesseract must do the line.
  int Take(const tesseract::ImageData& sample, tesseract::NetworkIO* outputs);
  // For the line that was taken last.
  bool Recall(const std::vector<int>& labels, tesseract::NetworkIO* outputs,
              tesseract::NetworkIO* targets);

 private:
  struct Line {
    int serial = 0;
    SamplePtr sample;
    int pixels = 0;
    TextLine text;
    Targets targets;
  };

  void ReadAhead(const tesseract::ImageData& sample, int serial);
  void Score(float invert_threshold, int place);

  tesseract::LSTMRecognizer& trainer_;
  const tesseract::DocumentCache& samples_;
  int lines_left_;  // A sample that is skipped does not count.
  const FindTargets find_targets_;
  Reservation memory_;
  int batch_lines_ = 0;
  std::optional<LineReader> reader_;
  std::deque<Line> lines_;
  bool taken_ = false;  // Whether the first of them is the tester's present line.
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_TRAINING_EVALUATION_H_
