// SPDX-License-Identifier: Apache-2.0
//
// The beam search's copy of what Tesseract has told it about a language: how letters are spelt with
// the network's codes, and which words there are. Each answer is kept, so Tesseract is asked each
// question only once.

#ifndef TESSOCL_BEAM_LEXICON_H_
#define TESSOCL_BEAM_LEXICON_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "tessocl/search.h"

namespace tessocl::beam {

// A stem is the first codes of one or more letters. This is the empty one.
constexpr int32_t kNoStem = 0;

// Where a code leads from a stem.
struct Edge {
  enum Kind : uint8_t {
    kAbsent,
    kInside,  // The letter is still unfinished.
    kBlank,   // It ends as no letter, as the null does between letters.
    kSpace,
    kLetter
  };

  Kind kind = kAbsent;
  bool spaced = true;
  uint8_t length = 0;  // Of the stem that it leads to.
  int32_t order = 0;   // Among the stem's edges.
  int32_t letter = TESSOCL_NO_LETTER;
  int32_t stem = kNoStem;
};

class Lexicon {
 public:
  // A code may both end a letter and go on to a longer one.
  using Edges = std::array<Edge, 2>;

  // These functions throw Declined for a language that the search does not cover.
  explicit Lexicon(const TessOclLanguage& language);

  // It holds until the next call.
  const Edges& EdgesOf(int32_t stem, int32_t code) {
    if (stems_[stem].first_code < 0) {
      Learn(stem);
    }
    return edges_[stems_[stem].first_edge + numbers_[stems_[stem].first_code + code]];
  }
  size_t stems() const { return stems_.size(); }

  const TessOclWordPlace& Follow(int32_t place, int32_t letter) {
    const uint64_t question = uint64_t{static_cast<uint32_t>(place)} << 32 | (letter + 1U);
    const Answer& answer = SlotOf(question);
    return answer.question == question ? answer.place : Ask(question, place, letter);
  }

 private:
  struct Stem {
    int32_t shorter = kNoStem;
    int32_t last_code = 0;
    int32_t first_code = -1;  // In numbers_, once it is known.
    int32_t first_edge = 0;
  };
  struct Answer {
    uint64_t question = 0;
    TessOclWordPlace place{};
  };

  Answer& SlotOf(uint64_t question) {
    const size_t mask = answers_.size() - 1;
    size_t slot = question * 0x9e3779b97f4a7c15 >> 40 & mask;
    while (answers_[slot].question != question && answers_[slot].question != 0) {
      slot = (slot + 1) & mask;
    }
    return answers_[slot];
  }
  void Learn(int32_t stem);
  const TessOclWordPlace& Ask(uint64_t question, int32_t place, int32_t letter);

  const TessOclLanguage language_;
  std::vector<Stem> stems_;
  // For each stem and code, which of that stem's edges it has. The first of them is absent.
  std::vector<uint16_t> numbers_;
  std::vector<Edges> edges_;
  std::vector<Answer> answers_;  // A hash table that is at most half full.
  size_t answer_count_ = 0;
};

}  // namespace tessocl::beam

#endif  // TESSOCL_BEAM_LEXICON_H_
