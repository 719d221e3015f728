// SPDX-License-Identifier: Apache-2.0
//
// The result of the work on one input, and the line of JSON that --json prints for it.

#ifndef TESSOCL_TOOL_BATCH_OUTCOME_H_
#define TESSOCL_TOOL_BATCH_OUTCOME_H_

#include <string>
#include <vector>

#include "tool/batch/scores.h"

namespace tessocl::batch {

struct Outcome {
  std::string input;
  std::vector<std::string> outputs;
  bool unchanged = false;
  Scores scores;
  double seconds = 0;
  std::string warning;
  std::string error;
};

std::string JsonLine(const Outcome& outcome);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_OUTCOME_H_
