// SPDX-License-Identifier: Apache-2.0
//
// The dictionary's answers about the words that one line's paths have begun. Paths ask the same
// again at every time step.

#ifndef TESSOCL_GLUE_BEAM_WORD_TREE_H_
#define TESSOCL_GLUE_BEAM_WORD_TREE_H_

#include <array>
#include <cstdint>
#include <vector>

#include "dict.h"

namespace tessocl::glue {

class WordTree {
 public:
  // A place stands for the letters so far.
  static constexpr int kNowhere = -1;
  static constexpr int kStart = 0;

  struct Answer {
    int from = kNowhere;
    int letter = 0;
    int place = kNowhere;
    tesseract::PermuterType permuter = tesseract::NO_PERM;
    bool whole_word = false;
  };

  explicit WordTree(const tesseract::Dict& dictionary);

  const Answer& Follow(int place, int letter) {
    Answer& answer = recent_[(static_cast<size_t>(place) * 61 + letter) % recent_.size()];
    if (answer.from != place || answer.letter != letter) {
      answer = Ask(place, letter);
    }
    return answer;
  }

  bool NeedsSpaces(int letter) {
    if (static_cast<size_t>(letter) >= needs_spaces_.size()) {
      return dictionary_.getUnicharset().IsSpaceDelimited(letter);
    }
    if (needs_spaces_[letter] < 0) {
      needs_spaces_[letter] = dictionary_.getUnicharset().IsSpaceDelimited(letter) ? 1 : 0;
    }
    return needs_spaces_[letter] != 0;
  }

 private:
  Answer Ask(int place, int letter);
  int Keep();

  const tesseract::Dict& dictionary_;
  std::vector<tesseract::DawgPosition> positions_;
  std::vector<size_t> firsts_;  // Each place's first position, and the end.
  tesseract::DawgPositionVector before_;
  tesseract::DawgPositionVector after_;
  std::array<Answer, 256> recent_;
  std::vector<int8_t> needs_spaces_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BEAM_WORD_TREE_H_
