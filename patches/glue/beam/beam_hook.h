// SPDX-License-Identifier: Apache-2.0
//
// What the patched RecodeBeamSearch calls to have the module do the beam search, which turns the
// network's outputs for a line into letters. The result is put back into Tesseract's own data
// structures.

#ifndef TESSOCL_GLUE_BEAM_BEAM_HOOK_H_
#define TESSOCL_GLUE_BEAM_BEAM_HOOK_H_

#include <functional>
#include <memory>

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

// Puts the end of the best path into the empty `beam`. `kept` holds the rest of that path, and what
// serves the next line too. Returns false if the search is left to Tesseract.
bool SearchBeams(const BeamRules& rules, const tesseract::NetworkIO& outputs,
                 tesseract::RecodeHeap* beam, std::shared_ptr<void>* kept);

// For lstm_choice_mode: searches again without each letter's excluded codes. It fills only what
// extractSymbolChoices reads, which is the first beam at each letter's last step. The best path
// that `kept` had is lost.
bool SearchAlternatives(const BeamRules& rules, const tesseract::NetworkIO& outputs,
                        const tesseract::RecodeBeamSearch& search,
                        const std::function<tesseract::RecodeHeap*(int step)>& beam_at,
                        std::shared_ptr<void>* kept);

// From 5.5.3 on, that function does not take the step.
template <typename Search, typename... Step>
void CallWithStep(void (Search::*save)(const float*, int, const tesseract::UNICHARSET*, Step...),
                  Search& search, const float* outputs, int count,
                  const tesseract::UNICHARSET* charset, [[maybe_unused]] int step) {
  (search.*save)(outputs, count, charset, Step{step}...);
}

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BEAM_BEAM_HOOK_H_
