// SPDX-License-Identifier: Apache-2.0
//
// Hashes everything besides the input that decides the text, so that a later run can tell whether
// an output is out of date. That is the options, except the formats, and the files that they name.
// Files count by their content alone, so that an output folder stays valid on machines with other
// paths.

#ifndef TESSOCL_TOOL_BATCH_OPTION_DIGESTS_H_
#define TESSOCL_TOOL_BATCH_OPTION_DIGESTS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "tool/batch/options.h"

namespace tessocl::batch {

struct OptionDigests {
  // The same for every spelling of the options.
  uint64_t current = 0;
  // What a journal of version 1 has for the usual spellings of these options, and of none but -l.
  std::vector<uint64_t> version_1;
  std::vector<uint64_t> version_1_defaults;
};

// The models that Tesseract loads.
std::vector<std::string> LanguagesOf(const TesseractOptions& passed);

// Where Tesseract finds it, given the folder that --list-langs names.
std::string ModelFile(const std::string& folder, const std::string& language);

// As lines of NAME, a tab and VALUE: the parameters that the options make differ from what the
// language alone gives.
std::vector<std::string> ChangedParameters(const Options& options);

OptionDigests DigestOptions(const Options& options, const std::vector<std::string>& changed,
                            const std::string& models_folder);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_OPTION_DIGESTS_H_
