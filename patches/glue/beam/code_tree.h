// SPDX-License-Identifier: Apache-2.0
//
// A recoder's code sequences as a tree, which grows as far as one line's search goes.

#ifndef TESSOCL_GLUE_BEAM_CODE_TREE_H_
#define TESSOCL_GLUE_BEAM_CODE_TREE_H_

#include <array>
#include <memory>
#include <vector>

#include "unicharcompress.h"

namespace tessocl::glue {

class CodeTree {
 public:
  // A prefix, the first codes of one or more characters, has a number. This is the empty one.
  static constexpr int kRoot = 0;

  // A code that may follow a prefix, and that a time step offers.
  struct Branch {
    int rank;     // Those that end a character come first, each kind in the recoder's order.
    int pick;     // Its place among the offered codes.
    int unichar;  // If it ends a character.
    int longer;   // Else the prefix that it leads to.
  };

  CodeTree(const tesseract::UnicharCompress& recoder, int null_code, int codes);

  // Whether a longer character's code has the null in it, which Tesseract's search would skip.
  bool odd() const { return odd_; }

  // Those of `picks` that may follow, in order. The picks of one `offer` must stay the same.
  const std::vector<Branch>& Branches(int number, const std::vector<int>& picks, int offer) {
    Prefix* const prefix = prefixes_[number].get();
    if (prefix->offer != offer) {
      prefix->offer = offer;
      FindOffered(*prefix, picks);
    }
    return prefix->offered;
  }

 private:
  struct Prefix {
    tesseract::RecodedCharID codes;
    std::vector<std::array<Branch, 2>> by_code;  // As an end, and as none. Empty until it is asked.
    std::vector<Branch> offered;
    int offer = -1;
  };

  void Explore(Prefix& prefix);
  void FindOffered(Prefix& prefix, const std::vector<int>& picks);

  const tesseract::UnicharCompress& recoder_;
  const int null_code_;
  const int codes_;
  std::vector<std::unique_ptr<Prefix>> prefixes_;
  bool odd_ = false;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BEAM_CODE_TREE_H_
