// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "beam/language.h"

#include <algorithm>

#include "networkio.h"

namespace tessocl::glue {

static_assert(tesseract::RecodeBeamSearch::kNumLengths == TESSOCL_MAX_CODES + 1 &&
              tesseract::INVALID_UNICHAR_ID == TESSOCL_NO_LETTER && tesseract::NO_PERM == 0);

Language::Language(const BeamRules& rules, int codes)
    : recoder_(rules.recoder), dictionary_(rules.dictionary), allowed_(rules.allowed) {
  table_.codes = codes;
  table_.null_code = rules.null_code;
  table_.hash_base = recoder_.code_range();
  table_.space = tesseract::UNICHAR_SPACE;
  table_.free_source = tesseract::TOP_CHOICE_PERM;
  table_.no_repeats = rules.simple_text ? 1 : 0;
  table_.spaced = rules.words_need_spaces ? 1 : 0;
  std::copy_n(rules.widths, TESSOCL_MAX_CODES + 1, table_.widths);
  table_.least_certainty = tesseract::RecodeBeamSearch::kMinCertainty;
  table_.certainty = tesseract::NetworkIO::ProbToCertainty;
  table_.context = this;
  table_.spell = [](void* self, const int32_t* begun, int32_t count, TessOclSpelling* next) {
    return static_cast<Language*>(self)->Spell(begun, count, next);
  };
  table_.allowed = [](void* self, int32_t letter) {
    const tesseract::UNICHARSET* const letters = static_cast<Language*>(self)->allowed_;
    return letters == nullptr || letters->get_enabled(letter) ? 1 : 0;
  };
  if (dictionary_ != nullptr) {
    table_.follow = [](void* self, int32_t place, int32_t letter) {
      return static_cast<Language*>(self)->Follow(place, letter);
    };
    dictionary_->default_dawgs(&after_, /*suppress_patterns=*/false);
    KeepPlace();
  }
}

int Language::Spell(const int32_t* begun, int count, TessOclSpelling* next) const {
  tesseract::RecodedCharID stem;
  for (int index = 0; index < count; ++index) {
    stem.Set(index, begun[index]);
  }
  int written = 0;
  for (const bool last : {true, false}) {
    const std::vector<int>* const codes =
        last ? recoder_.GetFinalCodes(stem) : recoder_.GetNextCodes(stem);
    if (codes != nullptr && codes->size() > static_cast<size_t>(table_.codes)) {
      return -1;
    }
    for (size_t index = 0; codes != nullptr && index < codes->size(); ++index) {
      tesseract::RecodedCharID whole = stem;
      whole.Set(count, (*codes)[index]);
      const int letter = last ? recoder_.DecodeUnichar(whole) : TESSOCL_UNFINISHED;
      const bool spaced = letter < 0 || dictionary_ == nullptr ||
                          !dictionary_->getUnicharset().contains_unichar_id(letter) ||
                          dictionary_->getUnicharset().IsSpaceDelimited(letter);
      next[written++] = {(*codes)[index], letter, spaced ? 1 : 0};
    }
  }
  return written;
}

int Language::KeepPlace() {
  positions_.insert(positions_.end(), after_.begin(), after_.end());
  firsts_.push_back(positions_.size());
  return static_cast<int>(firsts_.size()) - 2;
}

TessOclWordPlace Language::Follow(int place, int letter) {
  before_.assign(positions_.data() + firsts_[place], positions_.data() + firsts_[place + 1]);
  tesseract::DawgArgs question(&before_, &after_, tesseract::NO_PERM);
  const int source = dictionary_->def_letter_is_okay(&question, dictionary_->getUnicharset(),
                                                     letter, /*word_end=*/false);
  return {source == tesseract::NO_PERM ? 0 : KeepPlace(), source, question.valid_end ? 1 : 0};
}

}  // namespace tessocl::glue
