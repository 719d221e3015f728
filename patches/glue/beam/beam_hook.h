// SPDX-License-Identifier: Apache-2.0
//
// The beam search over a line's outputs. It keeps the same paths as RecodeBeamSearch, ties
// included.

#ifndef TESSOCL_GLUE_BEAM_BEAM_HOOK_H_
#define TESSOCL_GLUE_BEAM_BEAM_HOOK_H_

#include <vector>

#include "recodebeam.h"

namespace tessocl::glue {

struct BeamRules {
  const tesseract::UnicharCompress& recoder;
  const tesseract::Dict* dictionary;     // May be null.
  const tesseract::UNICHARSET* allowed;  // May be null.
  const int* widths;                     // By the length of an unfinished character's code.
  int null_code;
  bool simple_text;
  bool words_need_spaces;
  double dictionary_ratio;
  double certainty_offset;
  double worst_dictionary_certainty;
};

// Puts the last step's nodes into the empty `beams`, and all that lead to them into `ancestors`.
// Returns false, with `beams` still empty, if the search is left to Tesseract.
bool SearchBeams(const BeamRules& rules, const tesseract::NetworkIO& outputs,
                 tesseract::RecodeHeap* beams, std::vector<tesseract::RecodeNode>* ancestors);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BEAM_BEAM_HOOK_H_
