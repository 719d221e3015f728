// SPDX-License-Identifier: Apache-2.0
//
// What the patches call to have the module's vector code compute the sums of the legacy classifier:
// those of the pruner, which picks the likely classes for a blob, and those of the matcher, which
// scores one class.

#ifndef TESSOCL_GLUE_LEGACY_CLASSIFIER_HOOKS_H_
#define TESSOCL_GLUE_LEGACY_CLASSIFIER_HOOKS_H_

#include <cstdint>

namespace tesseract {
struct INT_CLASS_STRUCT;
struct INT_FEATURE_STRUCT;
struct INT_TEMPLATES_STRUCT;
}  // namespace tesseract

namespace tessocl::glue {

// Adds each class's weights for the features to its count, as ClassPruner::ComputeScores does.
// `fixed` promises that the templates will not change. False if that is left to Tesseract's code.
bool SumWeights(const tesseract::INT_TEMPLATES_STRUCT& templates, bool fixed,
                const tesseract::INT_FEATURE_STRUCT* features, int feature_count, int* counts);

// Other templates may now come to have the same address.
void NoteTemplatesDestroyed();

// One class against one blob's features, as IntegerMatcher::Match is given them.
struct MatchJob {
  const tesseract::INT_CLASS_STRUCT* shape;
  const uint32_t* allowed_protos;
  uint32_t allowed_configs;
  const tesseract::INT_FEATURE_STRUCT* features;
  int feature_count;
  const uint8_t* evidence_by_distance;
};

// Sets each configuration's sum of evidence, before it is normalized, and returns the number of
// features that gave none. Returns -1 if that is left to Tesseract's code.
int SumEvidence(const MatchJob& job, int* sums);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LEGACY_CLASSIFIER_HOOKS_H_
