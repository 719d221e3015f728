// SPDX-License-Identifier: Apache-2.0
//
// Answers the questions that the module's beam search asks about a language, from Tesseract's
// recoder and dictionary: how letters are spelt with codes, and which words there are. table() is
// the TessOclLanguage through which the module asks.

#ifndef TESSOCL_GLUE_BEAM_LANGUAGE_H_
#define TESSOCL_GLUE_BEAM_LANGUAGE_H_

#include <vector>

#include "beam/beam_hook.h"
#include "dict.h"
#include "tessocl/search.h"

namespace tessocl::glue {

class Language {
 public:
  Language(const BeamRules& rules, int codes);
  Language(const Language&) = delete;
  Language& operator=(const Language&) = delete;

  const TessOclLanguage& table() const { return table_; }
  size_t places() const { return firsts_.size(); }
  void Allow(const tesseract::UNICHARSET* letters) { allowed_ = letters; }

 private:
  int Spell(const int32_t* begun, int count, TessOclSpelling* next) const;
  TessOclWordPlace Follow(int place, int letter);
  int KeepPlace();

  const tesseract::UnicharCompress& recoder_;
  const tesseract::Dict* const dictionary_;
  const tesseract::UNICHARSET* allowed_;
  TessOclLanguage table_{};
  std::vector<tesseract::DawgPosition> positions_;
  std::vector<size_t> firsts_ = {0};  // Each place's first position, and the end.
  tesseract::DawgPositionVector before_;
  tesseract::DawgPositionVector after_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BEAM_LANGUAGE_H_
