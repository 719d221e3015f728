// SPDX-License-Identifier: Apache-2.0
//
// The characters that a model knows, and the codes by which its network says them.
//
// New characters come after the old ones and get one new code each. So the old numbers stay, and
// with them the model's word lists and its codes for Chinese and Korean.

#ifndef TESSOCL_TOOL_TRAIN_ALPHABET_H_
#define TESSOCL_TOOL_TRAIN_ALPHABET_H_

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "tool/train/traineddata.h"

namespace tessocl::train {

class Alphabet {
 public:
  // Throws BadFile.
  explicit Alphabet(const Traineddata& model);

  // A model without a network, which knows the space alone.
  static Traineddata EmptyModel();

  // Adds what it lacks for the text.
  void Cover(const std::string& text);
  // The least number of time steps in which a network can say a text that is covered.
  size_t StepsFor(const std::string& text) const;
  void WriteInto(Traineddata& model) const;

  // The first that is no space. It is empty if there is none.
  std::string AnyCharacter() const;
  const std::u32string& added() const { return added_; }
  int32_t codes() const { return codes_; }

 private:
  struct Entry {
    std::string line;    // Of the unicharset. Empty for an added one.
    std::string record;  // Of the recoder.
    std::vector<int32_t> codes;
  };

  // The characters, some of several letters, that begin at a place: their lengths and numbers.
  std::vector<std::pair<size_t, size_t>> Matches(const std::u32string& text, size_t place) const;
  std::string LineFor(char32_t letter) const;

  std::vector<Entry> entries_;
  std::string null_record_;  // Only where no entry stands for the null.
  std::unordered_map<std::u32string, size_t> numbers_;
  size_t longest_ = 1;
  int32_t codes_ = 0;
  std::u32string added_;
  std::string any_;
};

}  // namespace tessocl::train

#endif  // TESSOCL_TOOL_TRAIN_ALPHABET_H_
