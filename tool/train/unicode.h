// SPDX-License-Identifier: Apache-2.0
//
// What training needs to know of Unicode, from ICU. Texts are UTF-8.

#ifndef TESSOCL_TOOL_TRAIN_UNICODE_H_
#define TESSOCL_TOOL_TRAIN_UNICODE_H_

#include <string>
#include <string_view>

namespace tessocl::train {

// The one line of a text file, as a model is to read it: composed, with single spaces, and without
// what leaves no ink. Throws BadFile.
std::string LineOfText(std::string_view file);

// From the order of reading into that of the image, from left to right, and back.
std::string InVisualOrder(const std::string& text);
std::string InLogicalOrder(const std::string& text);

// File systems differ in which normal form they give a name.
std::string Composed(const std::string& name);

std::string Utf8Of(char32_t code);

// In the terms of a unicharset.
struct LetterFacts {
  unsigned classes;
  const char* script;
  int direction;
  char32_t other_case;
  char32_t mirror;
};

LetterFacts FactsOf(char32_t code);

}  // namespace tessocl::train

#endif  // TESSOCL_TOOL_TRAIN_UNICODE_H_
