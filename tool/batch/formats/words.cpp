// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/formats/words.h"

#include <array>
#include <cstdlib>

#include "tool/base/text.h"

namespace tessocl::batch {
namespace {

Rectangle Around(const Rectangle& a, const Rectangle& b) {
  return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right),
          std::max(a.bottom, b.bottom)};
}

template <typename Items, typename IsEmpty>
void RemoveIf(Items& items, const IsEmpty& is_empty) {
  items.erase(std::remove_if(items.begin(), items.end(), is_empty), items.end());
}

}  // namespace

PageWords ParseTsv(std::string_view rows) {
  enum Column { kLevel, kLeft = 6, kTop, kWidth, kHeight, kConfidence, kText };
  enum Level { kPage = 1, kParagraph = 3, kLine, kWord };
  PageWords page;
  while (!rows.empty()) {
    std::string_view row = TakeLine(rows);
    std::array<const char*, kText> cells{};
    size_t count = 0;
    for (size_t tab = 0; count < kText && (tab = row.find('\t')) != row.npos; ++count) {
      cells[count] = row.data();
      row.remove_prefix(tab + 1);
    }
    const auto number = [&](Column column) { return std::atoi(cells[column]); };
    const int level = count == kText ? number(kLevel) : 0;
    if (level == kPage) {
      page.width = number(kWidth);
      page.height = number(kHeight);
    } else if (level == kParagraph) {
      page.paragraphs.emplace_back();
    } else if (level == kLine && !page.paragraphs.empty()) {
      page.paragraphs.back().emplace_back();
    } else if (level == kWord && !page.paragraphs.empty() && !page.paragraphs.back().empty()) {
      // A picture or a rule has a blank word.
      const std::string_view text = row.substr(0, row.find_last_not_of(" \n") + 1);
      page.has_pictures = page.has_pictures || text.empty();
      page.paragraphs.back().back().push_back(
          {{number(kLeft), number(kTop), number(kLeft) + number(kWidth),
            number(kTop) + number(kHeight)},
           std::string(text),
           std::strtod(cells[kConfidence], nullptr)});
    }
  }
  RemoveEmptyWords(page);
  return page;
}

Rectangle PlaceOf(const Line& line) {
  Rectangle place = line.at(0).place;
  for (const Word& word : line) {
    place = Around(place, word.place);
  }
  return place;
}

Rectangle PlaceOf(const Paragraph& paragraph) {
  Rectangle place = PlaceOf(paragraph.at(0));
  for (const Line& line : paragraph) {
    place = Around(place, PlaceOf(line));
  }
  return place;
}

size_t CountWords(const PageWords& page) {
  size_t count = 0;
  ForEachLine(page, [&](const Line& line) { count += line.size(); });
  return count;
}

void RemoveEmptyWords(PageWords& page) {
  ForEachLine(
      page, [](Line& line) { RemoveIf(line, [](const Word& word) { return word.text.empty(); }); });
  for (Paragraph& paragraph : page.paragraphs) {
    RemoveIf(paragraph, [](const Line& line) { return line.empty(); });
  }
  RemoveIf(page.paragraphs, [](const Paragraph& paragraph) { return paragraph.empty(); });
}

void TurnWords(PageWords& page, int degrees) {
  for (; degrees > 0; degrees -= 90) {
    ForEachWord(page, [&](Word& word) {
      const Rectangle was = word.place;
      word.place = {page.height - was.bottom, was.left, page.height - was.top, was.right};
    });
    std::swap(page.width, page.height);
  }
}

}  // namespace tessocl::batch
