// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/typed_text.h"

#include <cctype>
#include <map>
#include <set>

#include "tool/base/letters.h"

namespace tessocl::batch {
namespace {

constexpr double kSure = 85;
constexpr double kDoubtful = 60;
// A verdict on a line needs that many letters that Tesseract is sure of, and most of the line's.
constexpr size_t kLeastSureLetters = 10;
constexpr double kLeastSureShare = 0.6;
constexpr double kLeastAgreement = 0.4;

double Area(const Rectangle& place) {
  return 1.0 * std::max(place.width(), 0) * std::max(place.height(), 0);
}

double Overlap(const Rectangle& a, const Rectangle& b) {
  return Area({std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
               std::min(a.bottom, b.bottom)});
}

// Finds words by their place, through bands of rows.
class WordIndex {
 public:
  explicit WordIndex(const PageWords& page) {
    ForEachWord(page, [&](const Word& word) {
      for (int band = BandOf(word.place.top); band <= BandOf(word.place.bottom); ++band) {
        bands_[band].push_back(&word);
      }
    });
  }

  std::set<const Word*> Touching(const Rectangle& place) const {
    std::set<const Word*> found;
    for (auto band = bands_.lower_bound(BandOf(place.top));
         band != bands_.end() && band->first <= BandOf(place.bottom); ++band) {
      std::copy_if(band->second.begin(), band->second.end(), std::inserter(found, found.end()),
                   [&](const Word* word) { return Overlap(word->place, place) > 0; });
    }
    return found;
  }

  // Tesseract's box for a word may reach into the next lines, so a third is enough.
  bool Covers(const Rectangle& place) const {
    double covered = 0;
    for (const Word* const word : Touching(place)) {
      covered += Overlap(word->place, place);
    }
    return 3 * covered > Area(place);
  }

 private:
  static int BandOf(int y) { return std::clamp(y, 0, 1 << 15) / 64; }

  std::map<int, std::vector<const Word*>> bands_;
};

// In lower case, and without ASCII's punctuation.
std::u32string Essence(const std::string& text) {
  std::u32string letters;
  for (const char32_t code : LettersOf(text)) {
    if (code >= 128 || std::isalnum(static_cast<int>(code)) != 0) {
      letters += code < 128 ? static_cast<char32_t>(std::tolower(static_cast<int>(code))) : code;
    }
  }
  return letters;
}

// Positive if the picture bears the line out, negative if it does not, and 0 if it cannot tell.
int Verdict(const Line& line, const WordIndex& read) {
  std::u32string typed;
  for (const Word& word : line) {
    typed += Essence(word.text);
  }
  size_t letters = 0;
  size_t sure_letters = 0;
  size_t pairs = 0;
  size_t agreeing = 0;
  const Rectangle place = PlaceOf(line);
  for (const Word* const word : read.Touching(place)) {
    if (2 * Overlap(word->place, place) < Area(word->place)) {
      continue;
    }
    const std::u32string text = Essence(word->text);
    letters += text.size();
    for (size_t index = 1; word->confidence >= kSure && index < text.size(); ++index) {
      sure_letters += index == 1 ? 2 : 1;
      ++pairs;
      agreeing += typed.find(text.substr(index - 1, 2)) != typed.npos ? 1 : 0;
    }
  }
  if (pairs > 0 && agreeing >= kLeastAgreement * pairs) {
    return 1;
  }
  return sure_letters >= kLeastSureLetters && sure_letters >= kLeastSureShare * letters ? -1 : 0;
}

// Rules, bullets and specks beside typed text give such words.
bool IsNew(const Word& word, const WordIndex& typed, bool any_typed) {
  const bool speck = word.confidence < kDoubtful && Essence(word.text).size() < 3;
  return !any_typed || (!speck && !typed.Covers(word.place));
}

// Into the typed line that it belongs to, if there is one.
bool Insert(const Word& word, const std::vector<std::pair<Rectangle, Line*>>& lines) {
  const int middle = (word.place.top + word.place.bottom) / 2;
  for (const auto& [place, line] : lines) {
    if (middle >= place.top && middle < place.bottom && word.place.height() < 2 * place.height() &&
        word.place.right > place.left - place.height() &&
        word.place.left < place.right + place.height()) {
      const bool backwards = line->front().place.left > line->back().place.left;
      line->insert(std::find_if(line->begin(), line->end(),
                                [&](const Word& other) {
                                  return (other.place.left > word.place.left) != backwards;
                                }),
                   word);
      return true;
    }
  }
  return false;
}

}  // namespace

// A line without a verdict follows its paragraph, or else the page.
void RemoveBrokenLines(PageWords& typed, const PageWords& read) {
  const WordIndex index(read);
  std::map<const Line*, int> verdicts;
  int of_page = 0;
  ForEachLine(typed, [&](const Line& line) { of_page += verdicts[&line] = Verdict(line, index); });
  for (Paragraph& paragraph : typed.paragraphs) {
    int of_paragraph = 0;
    for (const Line& line : paragraph) {
      of_paragraph += verdicts[&line];
    }
    for (Line& line : paragraph) {
      const int own = verdicts[&line];
      if ((own != 0 ? own : of_paragraph != 0 ? of_paragraph : of_page) < 0) {
        line.clear();
      }
    }
  }
  RemoveEmptyWords(typed);
}

std::vector<std::pair<std::string, bool>> FindNewWords(const PageWords& read,
                                                       const PageWords& trusted,
                                                       const PageWords& all) {
  const WordIndex trusted_index(trusted);
  const WordIndex all_index(all);
  std::vector<std::pair<std::string, bool>> words;
  ForEachWord(read, [&](const Word& word) {
    const std::set<const Word*> there = all_index.Touching(word.place);
    words.emplace_back(word.text,
                       IsNew(word, trusted_index, !trusted.paragraphs.empty()) &&
                           std::none_of(there.begin(), there.end(),
                                        [&](const Word* own) { return own->text == word.text; }));
  });
  return words;
}

PageWords Merge(PageWords typed, PageWords read) {
  {
    const WordIndex index(typed);
    ForEachWord(read, [&](Word& word) { word.text = IsNew(word, index, true) ? word.text : ""; });
    RemoveEmptyWords(read);
  }
  // The side with more words gives the order of the paragraphs.
  if (CountWords(read) > CountWords(typed)) {
    std::swap(typed.paragraphs, read.paragraphs);
  } else {
    std::vector<std::pair<Rectangle, Line*>> lines;
    ForEachLine(typed, [&](Line& line) { lines.emplace_back(PlaceOf(line), &line); });
    ForEachWord(read, [&](Word& word) { word.text = Insert(word, lines) ? "" : word.text; });
    RemoveEmptyWords(read);
  }
  std::vector<Paragraph>& merged = typed.paragraphs;
  for (Paragraph& paragraph : read.paragraphs) {
    const int top = PlaceOf(paragraph).top;
    const auto below = std::find_if(merged.begin(), merged.end(), [&](const Paragraph& other) {
      return other[0][0].place.top > top;
    });
    merged.insert(below, std::move(paragraph));
  }
  return typed;
}

}  // namespace tessocl::batch
