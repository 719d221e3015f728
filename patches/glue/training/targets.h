// SPDX-License-Identifier: Apache-2.0
//
// What CTC makes of a line's outputs, found before the tester asks for it.

#ifndef TESSOCL_GLUE_TRAINING_TARGETS_H_
#define TESSOCL_GLUE_TRAINING_TARGETS_H_

#include <vector>

#include "imagedata.h"
#include "lines/network_access.h"
#include "training/training_hooks.h"

namespace tessocl::glue {

// LSTMTrainer::EncodeString prints unless this holds.
bool HasCodesFor(const tesseract::LSTMRecognizer& trainer, const std::string& text);

class Targets {
 public:
  // It prints nothing. Returns false if the line has none.
  bool Find(const tesseract::LSTMRecognizer& trainer, const FindTargets& find,
            const tesseract::ImageData& sample, const tesseract::NetworkIO& outputs);
  // As RecallTargets.
  bool Recall(const std::vector<int>& labels, tesseract::NetworkIO* outputs,
              tesseract::NetworkIO* targets) const;

 private:
  std::vector<int> labels_;  // Empty if the next two are not known.
  tesseract::NetworkIO clipped_;
  tesseract::NetworkIO targets_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_TRAINING_TARGETS_H_
