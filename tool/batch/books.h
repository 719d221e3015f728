// SPDX-License-Identifier: Apache-2.0
//
// For --book: groups each folder's images into one input, a book, with its pages in the natural
// order of their names.

#ifndef TESSOCL_TOOL_BATCH_BOOKS_H_
#define TESSOCL_TOOL_BATCH_BOOKS_H_

#include <functional>
#include <map>
#include <string>

#include "tool/batch/inputs.h"

namespace tessocl::batch {

// Numbers count by their value, and letter case does not count: "2" comes before "10".
bool ComesNaturallyBefore(std::string_view first, std::string_view second);

class Books {
 public:
  // False for an input that stays on its own, such as a PDF.
  bool Add(const Input& input);
  void ForEach(const std::function<void(const Input&)>& take);

 private:
  // By their names in the output tree, and their folders.
  std::map<std::pair<std::string, std::string>, std::vector<Input>> books_;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_BOOKS_H_
