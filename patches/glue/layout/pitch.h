// SPDX-License-Identifier: Apache-2.0
//
// Has the module do the costly parts of Tesseract's search for fixed-pitch text: cutting a row into
// cells of one character, and letting rows of like height vote on the doubtful ones. tessocl/rows.h
// describes those stages.

#ifndef TESSOCL_GLUE_LAYOUT_PITCH_H_
#define TESSOCL_GLUE_LAYOUT_PITCH_H_

#include <optional>
#include <vector>

#include "blobbox.h"
#include "tessocl/rows.h"

namespace tessocl::glue {

// What tune_row_pitch finds, unless it is left to that. The projection ends at `left` and `right`.
std::optional<TessOclPitchFit> CutIntoCells(const tesseract::STATS& projection, int left, int right,
                                            float pitch, float x_height,
                                            tesseract::ICOORDELT_LIST* cuts);

// Takes the votes for all rows in one call. For each row of the text blocks in turn, BlocksToAsk
// then gives the blocks that fix_row_pitch must ask about it. The list is empty if they would only
// say that the row is proportional, since fix_row_pitch concludes the same from no votes.
class PitchVotes {
 public:
  explicit PitchVotes(tesseract::TO_BLOCK_LIST* blocks);

  tesseract::TO_BLOCK_LIST* BlocksToAsk() {
    return next_ < fixed_.size() && fixed_[next_++] == 0 ? &none_ : blocks_;
  }

 private:
  tesseract::TO_BLOCK_LIST* const blocks_;
  tesseract::TO_BLOCK_LIST none_;
  std::vector<uint8_t> fixed_;
  size_t next_ = 0;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_PITCH_H_
