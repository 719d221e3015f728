// SPDX-License-Identifier: Apache-2.0
//
// Finds a word's place in the sorted lists of ambiguities without walking them.

#ifndef TESSOCL_GLUE_LEGACY_AMBIGUITIES_HOOKS_H_
#define TESSOCL_GLUE_LEGACY_AMBIGUITIES_HOOKS_H_

#include "ambigs.h"

namespace tessocl::glue {

// The first place in the list where the second character is not under `second`. The lists'
// changes must be told to NoteNewAmbiguity, in classifier_hooks.h.
tesseract::AmbigSpec_IT FirstWithSecond(tesseract::AmbigSpec_LIST* list, int second);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LEGACY_AMBIGUITIES_HOOKS_H_
