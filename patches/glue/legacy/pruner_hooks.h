// SPDX-License-Identifier: Apache-2.0
//
// What the patches call for the legacy classifier's class pruner.

#ifndef TESSOCL_GLUE_LEGACY_PRUNER_HOOKS_H_
#define TESSOCL_GLUE_LEGACY_PRUNER_HOOKS_H_

namespace tesseract {
struct INT_FEATURE_STRUCT;
struct INT_TEMPLATES_STRUCT;
}  // namespace tesseract

namespace tessocl::glue {

// Adds each class's weights for the features to its count, as ClassPruner::ComputeScores does.
// `fixed` promises that the templates will not change.
void SumWeights(const tesseract::INT_TEMPLATES_STRUCT& templates, bool fixed,
                const tesseract::INT_FEATURE_STRUCT* features, int feature_count, int* counts);

// Other templates may now come to have the same address.
void NoteTemplatesDestroyed();

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LEGACY_PRUNER_HOOKS_H_
