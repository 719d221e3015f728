// SPDX-License-Identifier: Apache-2.0

#include "tool/base/tesseract_options.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "tool/base/printing.h"

namespace tessocl {
namespace {

// Parameters, not the config files of these names, which a directory of models may lack.
std::map<std::string, std::string> FormatParameters() {
  return {{"alto", "tessedit_create_alto"}, {"box", "tessedit_create_boxfile"},
          {"hocr", "tessedit_create_hocr"}, {"pdf", "tessedit_create_pdf"},
          {"tsv", "tessedit_create_tsv"},   {"txt", "tessedit_create_txt"}};
}

}  // namespace

std::vector<std::string> FormatNames() {
  std::vector<std::string> names;
  for (const auto& [name, parameter] : FormatParameters()) {
    names.push_back(name);
  }
  return names;
}

bool IsFormatParameter(const std::string& name) {
  const auto formats = FormatParameters();
  return std::any_of(formats.begin(), formats.end(),
                     [&](const auto& format) { return format.second == name; });
}

std::vector<std::string> ArgumentsFor(const TesseractOptions& options, bool with_pdf) {
  std::vector<std::string> arguments;
  for (const auto& [flag, value] : options.values) {
    if (!value.empty()) {
      arguments.insert(arguments.end(), {flag, value});
    }
  }
  std::vector<std::string> formats = options.formats;
  if (formats.empty() && options.configs.empty() && options.rest.empty()) {
    formats = {"txt", "hocr"};
  }
  if (with_pdf) {
    formats.emplace_back("pdf");
  }
  for (const std::string& format : formats) {
    arguments.insert(arguments.end(), {"-c", FormatParameters().at(format) + "=1"});
  }
  for (const std::string& parameter : options.parameters) {
    arguments.insert(arguments.end(), {"-c", parameter});
  }
  // Tesseract takes every word after the first config file for another.
  arguments.insert(arguments.end(), options.rest.begin(), options.rest.end());
  arguments.insert(arguments.end(), options.configs.begin(), options.configs.end());
  for (const std::string& argument : arguments) {
    if (argument.rfind("tessedit_page_number=", 0) == 0) {
      throw std::runtime_error("tessedit_page_number would leave pages out; give only that page");
    }
  }
  return arguments;
}

void CheckAccepted(const std::string& messages) {
  std::istringstream lines(messages);
  for (std::string line; std::getline(lines, line);) {
    for (const char* start :
         {"read_params_file:", "Could not set option", "Failed loading language"}) {
      if (line.rfind(start, 0) == 0) {
        throw std::runtime_error("Tesseract ignores one of the options: " + Printable(line));
      }
    }
  }
}

}  // namespace tessocl
