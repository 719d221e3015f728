// SPDX-License-Identifier: Apache-2.0

#include "beam/word_tree.h"

namespace tessocl::glue {

WordTree::WordTree(const tesseract::Dict& dictionary)
    : dictionary_(dictionary), firsts_(1), needs_spaces_(dictionary.getUnicharset().size(), -1) {
  dictionary_.default_dawgs(&after_, /*suppress_patterns=*/false);
  Keep();
}

int WordTree::Keep() {
  positions_.insert(positions_.end(), after_.begin(), after_.end());
  firsts_.push_back(positions_.size());
  return static_cast<int>(firsts_.size()) - 2;
}

WordTree::Answer WordTree::Ask(int place, int letter) {
  before_.assign(positions_.data() + firsts_[place], positions_.data() + firsts_[place + 1]);
  tesseract::DawgArgs question(&before_, &after_, tesseract::NO_PERM);
  const auto permuter = static_cast<tesseract::PermuterType>(dictionary_.def_letter_is_okay(
      &question, dictionary_.getUnicharset(), letter, /*word_end=*/false));
  return {place, letter, permuter == tesseract::NO_PERM ? kNowhere : Keep(), permuter,
          question.valid_end};
}

}  // namespace tessocl::glue
