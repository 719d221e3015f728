// SPDX-License-Identifier: Apache-2.0

#include "tool/train/alphabet.h"

#include <algorithm>
#include <cstdlib>

#include "tool/base/letters.h"
#include "tool/base/text.h"
#include "tool/train/fields.h"
#include "tool/train/unicode.h"

namespace tessocl::train {
namespace {

constexpr int32_t kMostCodesOfCharacter = 9;
constexpr int32_t kMostCodes = 1 << 24;
// Only the legacy engine reads a character's heights and widths.
constexpr const char* kNoMetrics = " 0,255,0,255,0,0,0,0,0,0 ";
// These two follow the space in a unicharset, and the second stands for the null.
constexpr const char* kJoined = "Joined";
constexpr const char* kBroken = "|Broken|0|1";

// A flag that nothing reads, and the codes.
std::string RecordOf(int32_t code) {
  return Field<int8_t>(1) + Field<int32_t>(1) + Field(code);
}

}  // namespace

Alphabet::Alphabet(const Traineddata& model) {
  std::string_view lines = model.parts[Traineddata::kUnicharset];
  const std::string_view records = model.parts[Traineddata::kRecoder];
  const size_t count = std::strtoul(std::string(TakeLine(lines)).c_str(), nullptr, 10);
  if (count == 0 || FieldAt<uint32_t>(records, 0) - count > 1) {
    throw BadFile("its unicharset and its recoder do not fit each other");
  }
  size_t place = sizeof(uint32_t);
  const auto take_record = [&](Entry& entry) {
    const size_t start = place++;
    const auto length = FieldAt<int32_t>(records, place);
    for (int32_t index = 0; index < std::min(length, kMostCodesOfCharacter); ++index) {
      entry.codes.push_back(FieldAt<int32_t>(records, place += sizeof(int32_t)));
      codes_ = std::max(codes_, std::min(entry.codes.back(), kMostCodes) + 1);
    }
    place += sizeof(int32_t);
    entry.record = records.substr(start, place - start);
  };
  while (entries_.size() < count) {
    if (lines.empty()) {
      throw BadFile("it is damaged");
    }
    const std::string_view line = TakeLine(lines);
    const std::string name(line.substr(0, line.find(' ')));
    if (name != kJoined && name != kBroken) {
      const std::u32string letters = name == "NULL" ? U" " : LettersOf(name);
      numbers_.emplace(letters, entries_.size());
      longest_ = std::max(longest_, letters.size());
      any_ = any_.empty() && name != "NULL" ? name : any_;
    }
    Entry& entry = entries_.emplace_back();
    entry.line = std::string(line) + (line.back() == '\n' ? "" : "\n");
    take_record(entry);
  }
  if (FieldAt<uint32_t>(records, 0) > count) {
    Entry null;
    take_record(null);
    null_record_ = null.record;
  }
}

Traineddata Alphabet::EmptyModel() {
  Traineddata model;
  model.parts[Traineddata::kUnicharset] =
      Format("3\nNULL 0 Common 0\n%s 0%sCommon 1 0 1 %s\n%s 0%sCommon 2 0 2 %s\n", kJoined,
             kNoMetrics, kJoined, kBroken, kNoMetrics, kBroken);
  model.parts[Traineddata::kRecoder] = Field<uint32_t>(3) + RecordOf(0) + RecordOf(1) + RecordOf(1);
  return model;
}

std::vector<std::pair<size_t, size_t>> Alphabet::Matches(const std::u32string& text,
                                                         size_t place) const {
  std::vector<std::pair<size_t, size_t>> matches;
  for (size_t length = 1; length <= std::min(longest_, text.size() - place); ++length) {
    if (const auto found = numbers_.find(text.substr(place, length)); found != numbers_.end()) {
      matches.emplace_back(length, found->second);
    }
  }
  return matches;
}

void Alphabet::Cover(const std::string& text) {
  const std::u32string letters = LettersOf(text);
  std::vector<bool> reached(letters.size() + 1);
  reached[0] = true;
  size_t furthest = 0;
  for (size_t place = 0; place < letters.size(); ++place) {
    if (place == furthest && Matches(letters, place).empty()) {
      numbers_.emplace(letters.substr(place, 1), entries_.size());
      entries_.push_back({"", RecordOf(codes_), {codes_}});
      ++codes_;
      added_ += letters[place];
    }
    for (const auto& [length, number] : Matches(letters, place)) {
      reached[place + length] = reached[place + length] || reached[place];
      furthest = reached[place] ? std::max(furthest, place + length) : furthest;
    }
  }
}

// At each place, Tesseract takes the shortest character from which the rest can be spelt. Two equal
// codes need a null between them.
size_t Alphabet::StepsFor(const std::string& text) const {
  const std::u32string letters = LettersOf(text);
  std::vector<std::pair<size_t, size_t>> taken(letters.size());
  for (size_t place = letters.size(); place-- > 0;) {
    for (const auto& match : Matches(letters, place)) {
      if (place + match.first == letters.size() || taken[place + match.first].first > 0) {
        taken[place] = match;
        break;
      }
    }
  }
  size_t steps = 0;
  int32_t last = -1;
  for (size_t place = 0; place < letters.size(); place += taken[place].first) {
    for (const int32_t code : entries_[taken[place].second].codes) {
      steps += std::exchange(last, code) == code ? 2 : 1;
    }
  }
  return steps;
}

std::string Alphabet::LineFor(char32_t letter) const {
  const LetterFacts facts = FactsOf(letter);
  const auto number_of = [&](char32_t other) {
    const auto found = numbers_.find({other});
    return found != numbers_.end() ? found->second : numbers_.at({letter});
  };
  const std::string name = Utf8Of(letter);
  return Format("%s %x%s%s %zu %d %zu %s\n", name.c_str(), facts.classes, kNoMetrics, facts.script,
                number_of(facts.other_case), facts.direction, number_of(facts.mirror),
                name.c_str());
}

void Alphabet::WriteInto(Traineddata& model) const {
  std::string lines = std::to_string(entries_.size()) + '\n';
  std::string records = Field<uint32_t>(entries_.size() + (null_record_.empty() ? 0 : 1));
  for (const Entry& entry : entries_) {
    lines += entry.line;
    records += entry.record;
  }
  for (const char32_t letter : added_) {
    lines += LineFor(letter);
  }
  model.parts[Traineddata::kUnicharset] = lines;
  model.parts[Traineddata::kRecoder] = records + null_record_;
}

std::string Alphabet::AnyCharacter() const {
  return any_.empty() && !added_.empty() ? Utf8Of(added_[0]) : any_;
}

}  // namespace tessocl::train
