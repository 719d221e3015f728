// SPDX-License-Identifier: Apache-2.0

#include "training/targets.h"

#include <algorithm>
#include <utility>

namespace tessocl::glue {

bool HasCodesFor(const tesseract::LSTMRecognizer& trainer, const std::string& text) {
  const std::string cleaned = tesseract::UNICHARSET::CleanupString(text.c_str());
  std::vector<int> letters;
  tesseract::RecodedCharID codes;
  return trainer.GetUnicharset().encode_string(cleaned.c_str(), true, &letters, nullptr, nullptr) &&
         !letters.empty() && std::all_of(letters.begin(), letters.end(), [&](int letter) {
           return !trainer.IsRecoding() || trainer.GetRecoder().EncodeUnichar(letter, &codes) > 0;
         });
}

bool Targets::Find(const tesseract::LSTMRecognizer& trainer, const FindTargets& find,
                   const tesseract::ImageData& sample, const tesseract::NetworkIO& outputs) {
  if (!HasCodesFor(trainer, sample.transcription())) {
    return false;
  }
  clipped_ = outputs;
  targets_.Resize(clipped_, clipped_.NumFeatures());
  if (std::vector<int> labels; find(sample.transcription(), &labels, &clipped_, &targets_)) {
    labels_ = std::move(labels);
  }
  return !labels_.empty();
}

bool Targets::Recall(const std::vector<int>& labels, tesseract::NetworkIO* outputs,
                     tesseract::NetworkIO* targets) const {
  if (labels != labels_) {
    return false;
  }
  *outputs = clipped_;
  *targets = targets_;
  return true;
}

}  // namespace tessocl::glue
