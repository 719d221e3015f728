// SPDX-License-Identifier: Apache-2.0

#include "beam/lexicon.h"

#include <utility>

#include "runtime/errors.h"

namespace tessocl::beam {

Lexicon::Lexicon(const TessOclLanguage& language) : language_(language), stems_(1), answers_(1024) {
  Require(language.codes > 2 && language.codes <= INT16_MAX && language.null_code >= 0 &&
              language.null_code < language.codes,
          "the language's codes are out of range");
  // Some path can then always go on. Otherwise Tesseract would turn to less likely codes.
  Require(EdgesOf(kNoStem, language.null_code)[0].kind == Edge::kBlank,
          "the null cannot stand between letters");
}

void Lexicon::Learn(int32_t stem) {
  std::vector<int32_t> codes;
  for (int32_t rest = stem; rest != kNoStem; rest = stems_[rest].shorter) {
    codes.insert(codes.begin(), stems_[rest].last_code);
  }
  const auto length = static_cast<uint8_t>(codes.size());
  std::vector<TessOclSpelling> next(size_t{2} * language_.codes);
  const int32_t count = language_.spell(language_.context, codes.data(), length, next.data());
  Require(count >= 0, "a letter has too many spellings");
  const size_t first_code = numbers_.size();
  const size_t first_edge = edges_.size();
  numbers_.resize(first_code + language_.codes);
  edges_.emplace_back();
  const auto edges = [&](int32_t code) -> Edges& {
    uint16_t& number = numbers_[first_code + code];
    if (number == 0) {
      number = static_cast<uint16_t>(edges_.size() - first_edge);
      edges_.emplace_back();
    }
    return edges_[first_edge + number];
  };
  if (stem != kNoStem && language_.no_repeats == 0) {
    edges(language_.null_code)[1] = {Edge::kInside, true, length, -1, TESSOCL_NO_LETTER, stem};
  }
  for (int32_t order = 0; order < count; ++order) {
    const auto [code, letter, spaced] = next[order];
    Require(code >= 0 && code < language_.codes, "a letter has a code that the network lacks");
    if (letter == TESSOCL_UNFINISHED) {
      Require(code != language_.null_code && length < TESSOCL_MAX_CODES,
              "a letter has the null in it, or is too long");
      edges(code)[1] = {Edge::kInside,
                        true,
                        static_cast<uint8_t>(length + 1),
                        order,
                        TESSOCL_NO_LETTER,
                        static_cast<int32_t>(stems_.size())};
      stems_.push_back({stem, code});
    } else if (letter == TESSOCL_NO_LETTER || (stem == kNoStem && code == language_.null_code)) {
      edges(code)[0] = {Edge::kBlank, true, 0, order};
    } else {
      const bool space = letter == language_.space;
      Require(!space || spaced != 0, "the space belongs to a script without spaces");
      edges(code)[0] = {space ? Edge::kSpace : Edge::kLetter, spaced != 0, 0, order, letter};
    }
  }
  stems_[stem].first_code = static_cast<int32_t>(first_code);
  stems_[stem].first_edge = static_cast<int32_t>(first_edge);
}

const TessOclWordPlace& Lexicon::Ask(uint64_t question, int32_t place, int32_t letter) {
  const Answer fresh = {question, language_.follow(language_.context, place, letter)};
  if (2 * ++answer_count_ > answers_.size()) {
    for (const Answer& old : std::exchange(answers_, std::vector<Answer>(2 * answers_.size()))) {
      if (old.question != 0) {
        SlotOf(old.question) = old;
      }
    }
  }
  return (SlotOf(question) = fresh).place;
}

}  // namespace tessocl::beam
