// SPDX-License-Identifier: Apache-2.0
//
// The options that `bench` and `batch` pass on to Tesseract.

#ifndef TESSOCL_TOOL_TESSERACT_OPTIONS_H_
#define TESSOCL_TOOL_TESSERACT_OPTIONS_H_

#include <map>
#include <string>
#include <vector>

namespace tessocl {

struct TesseractOptions {
  std::map<std::string, std::string> values;  // By Tesseract's flag. Empty ones are left out.
  std::vector<std::string> parameters;        // NAME=VALUE
  std::vector<std::string> formats;
  std::vector<std::string> configs;
  std::vector<std::string> rest;  // What followed "--".

  std::string ValueOf(const char* flag) const {
    const auto entry = values.find(flag);
    return entry == values.end() ? "" : entry->second;
  }
};

std::vector<std::string> FormatNames();
// Whether the parameter only turns one of those on.
bool IsFormatParameter(const std::string& name);

// What follows the output's name on Tesseract's command line. It asks for text and hOCR unless a
// format, a config file or the rest could say otherwise.
std::vector<std::string> ArgumentsFor(const TesseractOptions& options, bool with_pdf = false);

// Tesseract goes on without a config file, parameter or language that it lacks, and so would do
// another job than the user meant. Throws if its messages say so.
void CheckAccepted(const std::string& messages);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_TESSERACT_OPTIONS_H_
