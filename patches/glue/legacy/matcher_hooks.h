// SPDX-License-Identifier: Apache-2.0
//
// What the patches call for the legacy classifier's matcher.

#ifndef TESSOCL_GLUE_LEGACY_MATCHER_HOOKS_H_
#define TESSOCL_GLUE_LEGACY_MATCHER_HOOKS_H_

#include <cstdint>

namespace tesseract {
struct INT_CLASS_STRUCT;
struct INT_FEATURE_STRUCT;
}  // namespace tesseract

namespace tessocl::glue {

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

#endif  // TESSOCL_GLUE_LEGACY_MATCHER_HOOKS_H_
