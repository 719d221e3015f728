// SPDX-License-Identifier: Apache-2.0
//
// The words of one page, with their places in pixels from the top left.

#ifndef TESSOCL_TOOL_BATCH_FORMATS_WORDS_H_
#define TESSOCL_TOOL_BATCH_FORMATS_WORDS_H_

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace tessocl::batch {

struct Rectangle {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  int width() const { return right - left; }
  int height() const { return bottom - top; }
};

struct Word {
  Rectangle place;
  std::string text;
  double confidence = 100;
};

using Line = std::vector<Word>;
using Paragraph = std::vector<Line>;

struct PageWords {
  int width = 0;
  int height = 0;
  std::vector<Paragraph> paragraphs = {};
  // Tesseract found something that is no text.
  bool has_pictures = false;
};

// From one page's rows of Tesseract's TSV.
PageWords ParseTsv(std::string_view rows);

// Both need at least one word.
Rectangle PlaceOf(const Line& line);
Rectangle PlaceOf(const Paragraph& paragraph);

// `Page` is PageWords, or a constant one.
template <typename Page, typename Visit>
void ForEachLine(Page& page, const Visit& visit) {
  for (auto& paragraph : page.paragraphs) {
    std::for_each(paragraph.begin(), paragraph.end(), visit);
  }
}

template <typename Page, typename Visit>
void ForEachWord(Page& page, const Visit& visit) {
  ForEachLine(page, [&](auto& line) { std::for_each(line.begin(), line.end(), visit); });
}

size_t CountWords(const PageWords& page);

// Removes the words whose text is empty, and the lines and paragraphs that are left without any.
void RemoveEmptyWords(PageWords& page);

// Clockwise, by a multiple of 90 degrees.
void TurnWords(PageWords& page, int degrees);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_FORMATS_WORDS_H_
