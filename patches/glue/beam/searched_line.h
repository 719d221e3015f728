// SPDX-License-Identifier: Apache-2.0
//
// Passes facts about the current line between the beam search and its caller, in a variable of the
// thread. Tesseract's functions in between have no parameters for them.

#ifndef TESSOCL_GLUE_BEAM_SEARCHED_LINE_H_
#define TESSOCL_GLUE_BEAM_SEARCHED_LINE_H_

#include <vector>

#include "tessocl/search.h"

namespace tessocl::glue {

struct SearchedLine {
  static SearchedLine& OfThisThread() {
    thread_local SearchedLine line;
    return line;
  }

  struct Ranked {
    explicit Ranked(const std::vector<TessOclRank>& ranks) {
      OfThisThread().ranks = ranks.empty() ? nullptr : &ranks;
    }
    ~Ranked() { OfThisThread().ranks = nullptr; }
  };
  struct Debugged {
    explicit Debugged(bool debugged) {
      OfThisThread().debugged = debugged;
      OfThisThread().best_path_only = false;
    }
    ~Debugged() { OfThisThread().debugged = false; }
  };

  // They stand for the network's outputs, which are then a placeholder. The search sets this to
  // null if it has used them.
  const std::vector<TessOclRank>* ranks = nullptr;
  bool debugged = false;        // The second best path is then printed too.
  bool best_path_only = false;  // The module has searched, and no step's beams were kept.
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BEAM_SEARCHED_LINE_H_
