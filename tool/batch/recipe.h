// SPDX-License-Identifier: Apache-2.0
//
// What Tesseract makes of the options, found by letting it read two blank pages.

#ifndef TESSOCL_TOOL_BATCH_RECIPE_H_
#define TESSOCL_TOOL_BATCH_RECIPE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "tool/batch/inputs.h"
#include "tool/batch/options.h"
#include "tool/batch/workspace.h"

namespace tessocl::batch {

struct Recipe {
  // What follows the output's name on Tesseract's command line. They always ask for `tally`.
  std::vector<std::string> arguments;
  // Of the outputs that the user gets, with their dots.
  std::vector<std::string> extensions;
  // The extension of the output from which pages and confidences are counted.
  std::string tally;
  // Of the options but the formats, and of the files that they name.
  uint64_t digest = 0;
  bool accelerated = false;
  bool pages_side_by_side = false;
};

// Throws WrongCall.
Recipe TryOptions(const Options& options, const Folder& temporary);

// Whether such an output holds its image's path.
bool QuotesPath(const std::string& extension);

// Stands for all that decides an output's bytes. It is never 0.
uint64_t OriginOf(const Recipe& recipe, const Input& input, const std::string& extension);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_RECIPE_H_
