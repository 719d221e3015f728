// SPDX-License-Identifier: Apache-2.0

#include "tool/sample/sample_page.h"

#include <algorithm>
#include <array>
#include <memory>
#include <random>

namespace tessocl {
namespace {

constexpr int kFontSize = 12;
constexpr int kPitch = 70;
constexpr int kMargin = 60;
constexpr int kTableRows = 4;
constexpr int kTableColumns = 3;
constexpr int kRowHeight = 100;
constexpr int kRuleWidth = 3;

constexpr std::array kWords = {
    "about",  "across", "and",    "answer", "apple",   "autumn", "before",  "between",
    "boat",   "bread",  "bridge", "brown",  "carry",   "change", "country", "dance",
    "door",   "early",  "earth",  "every",  "garden",  "great",  "green",   "harbour",
    "horse",  "house",  "letter", "market", "morning", "mother", "music",   "near",
    "number", "ocean",  "often",  "open",   "paper",   "people", "picture", "question",
    "reason", "river",  "road",   "school", "season",  "second", "seven",   "stone",
    "story",  "street", "summer", "table",  "that",    "the",    "three",   "together",
    "under",  "water",  "when",   "window", "winter",  "with",   "wonder",  "young"};

struct FontDeleter {
  void operator()(L_BMF* font) const { bmfDestroy(&font); }
};

// Draws black on white at one bit a pixel.
class Typesetter {
 public:
  Typesetter(Pix* page, uint32_t seed) : page_(page), random_(seed) {
    if (!font_) {
      throw std::bad_alloc();
    }
  }

  const std::string& text() const { return text_; }

  void AddLine() {
    std::string line = Word();
    for (std::string longer = line; Width(longer) <= Measure(); longer += " " + Word()) {
      line = longer;
    }
    top_ += kPitch;
    Print(line, kMargin, top_ - kPitch / 4);
    text_ += line + "\n";
  }

  void AddTable() {
    const int cell = std::max(1, Measure() / kTableColumns);
    top_ += kPitch;
    for (int column = 0; column <= kTableColumns; ++column) {
      Fill(kMargin + column * cell, top_, kRuleWidth, kTableRows * kRowHeight + kRuleWidth);
    }
    Fill(kMargin, top_, kTableColumns * cell, kRuleWidth);
    for (int row = 0; row < kTableRows; ++row) {
      top_ += kRowHeight;
      Fill(kMargin, top_, kTableColumns * cell, kRuleWidth);
      for (int column = 0; column < kTableColumns; ++column) {
        const std::string entry = column == 0 ? Word() : std::to_string(100 + random_() % 9900);
        Print(entry, kMargin + column * cell + kMargin / 2, top_ - kRowHeight / 3);
        text_ += entry + (column + 1 < kTableColumns ? " " : "\n");
      }
    }
  }

 private:
  int Measure() const { return pixGetWidth(page_) - 2 * kMargin; }
  std::string Word() { return kWords[random_() % kWords.size()]; }

  int Width(const std::string& text) const {
    int width = 0;
    bmfGetStringWidth(font_.get(), text.c_str(), &width);
    return width;
  }

  void Print(const std::string& text, int left, int baseline) {
    pixSetTextline(page_, font_.get(), text.c_str(), 1, left, baseline, nullptr, nullptr);
  }

  void Fill(int left, int top, int width, int height) {
    pixRasterop(page_, left, top, width, height, PIX_SET, nullptr, 0, 0);
  }

  Pix* page_;
  std::mt19937 random_;
  std::unique_ptr<L_BMF, FontDeleter> font_{bmfCreate(nullptr, kFontSize)};
  int top_ = kMargin;
  std::string text_;
};

// Soft edges on tinted paper, so that thresholding has something to decide.
PixPtr Shade(const PixPtr& ink, int depth) {
  const PixPtr sharp = Own(pixConvert1To8(nullptr, ink.get(), 235, 30));
  const bool blurrable = std::min(pixGetWidth(ink.get()), pixGetHeight(ink.get())) > 3;
  PixPtr grey = Own(blurrable ? pixBlockconv(sharp.get(), 1, 1) : pixClone(sharp.get()));
  if (depth == 8) {
    return grey;
  }
  const PixPtr colour = Own(pixConvertTo32(grey.get()));
  return Own(pixMultConstantColor(colour.get(), 1.0F, 0.96F, 0.86F));
}

}  // namespace

SamplePage DrawPage(const PageDesign& design) {
  const int reserved = 2 * kMargin + (design.table ? kPitch + kTableRows * kRowHeight : 0);
  const int height = design.height > 0 ? design.height : reserved + design.lines * kPitch;
  PixPtr ink = Own(pixCreate(design.width, height, 1));
  Typesetter typesetter(ink.get(), design.seed);
  for (int line = 0; line < std::min(design.lines, (height - reserved) / kPitch); ++line) {
    typesetter.AddLine();
  }
  if (design.table) {
    typesetter.AddTable();
  }
  if (design.inverted) {
    pixInvert(ink.get(), ink.get());
  }
  PixPtr image = design.depth == 1 ? std::move(ink) : Shade(ink, design.depth);
  pixSetResolution(image.get(), design.resolution, design.resolution);
  return {std::move(image), typesetter.text()};
}

}  // namespace tessocl
