// SPDX-License-Identifier: Apache-2.0
//
// How well a file was read: the confidence and the number of words of each page, and the confidence
// of the whole.

#ifndef TESSOCL_TOOL_BATCH_SCORES_H_
#define TESSOCL_TOOL_BATCH_SCORES_H_

#include <cmath>
#include <cstdint>
#include <vector>

namespace tessocl::batch {

// A confidence is the mean over the words, in hundredths. It is negative without words.
inline int32_t MeanConfidence(double sum, uint64_t words) {
  return words == 0 ? -1 : static_cast<int32_t>(std::lround(100 * sum / words));
}

struct PageScore {
  uint32_t words = 0;
  int32_t confidence = -1;
  int32_t turn = 0;           // Degrees clockwise, from how a viewer shows the input.
  bool starts_image = false;  // It is the first page of its file, of which a book has many.
};

struct Scores {
  uint32_t pages = 0;
  int32_t confidence = -1;
  std::vector<PageScore> by_page = {};  // Empty if release 1.1.0 read the file.
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_SCORES_H_
