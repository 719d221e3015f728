// SPDX-License-Identifier: Apache-2.0
//
// What became of one input, and how that is told to people and to scripts.

#ifndef TESSOCL_TOOL_BATCH_OUTCOME_H_
#define TESSOCL_TOOL_BATCH_OUTCOME_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tessocl::batch {

struct Outcome {
  std::string input;
  std::vector<std::string> outputs;
  bool unchanged = false;
  uint32_t pages = 0;
  int32_t confidence = -1;  // The mean of the words', in hundredths; negative without words.
  double seconds = 0;
  std::string warning;
  std::string error;
};

std::string JsonLine(const Outcome& outcome);

// With \xNN for each byte that a terminal would obey, or that is no UTF-8.
std::string Shown(std::string_view text);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_OUTCOME_H_
