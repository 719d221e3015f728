// SPDX-License-Identifier: Apache-2.0
//
// Checks the user's options, and finds out what Tesseract does with them, such as which files it
// writes, by letting it read two blank pages. The result, a Recipe, says how Tesseract is called
// for the whole job.

#ifndef TESSOCL_TOOL_BATCH_RECIPE_H_
#define TESSOCL_TOOL_BATCH_RECIPE_H_

#include <string>
#include <vector>

#include "tool/base/files.h"
#include "tool/batch/option_digests.h"

namespace tessocl::batch {

struct Recipe {
  // What follows the output's name on Tesseract's command line. They always ask for `tally`.
  std::vector<std::string> arguments;
  // The same, for a PDF without images.
  std::vector<std::string> text_only_arguments;
  // Of the outputs that the user gets, with their dots.
  std::vector<std::string> extensions;
  // The extension of the output from which pages and confidences are counted.
  std::string tally;
  std::string page_separator;
  OptionDigests digests;
  bool text_only = false;   // The user wants every PDF so.
  bool splittable = false;  // The pages can be told apart in every output.
  bool turns_pages = false;
  bool accelerated = false;
  bool pages_side_by_side = false;
};

// Throws WrongCall.
Recipe TryOptions(const Options& options, const Folder& temporary);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_RECIPE_H_
