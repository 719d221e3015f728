// SPDX-License-Identifier: Apache-2.0
//
// Usage: draw_page FILE DEPTH LINES SEED [table]
//
// Draws a 300 dpi page of seeded words, of depth 1, 8 or 32, in the format that FILE's extension
// names. With `table`, a ruled table follows the text.

#include <array>
#include <cstdio>
#include <random>
#include <string>

#include "image/pix.h"

namespace tessocl {
namespace {

constexpr int kMargin = 60;
constexpr int kLinePitch = 56;
constexpr int kTextWidth = 1080;
constexpr int kTableRows = 4;
constexpr int kTableColumns = 3;
constexpr int kRowPitch = 80;

class Page {
 public:
  Page(int lines, bool table, unsigned seed)
      : random_(seed + 1),
        pix_(Own(pixCreate(kTextWidth + 2 * kMargin + 1,
                           2 * kMargin + lines * kLinePitch + (table ? kTableRows * kRowPitch : 0),
                           1))) {
    for (int line = 0; line < lines; ++line) {
      Write(kMargin, kMargin + 30 + line * kLinePitch, kTextWidth);
    }
    if (table) {
      DrawTable(kMargin + 20 + lines * kLinePitch);
    }
  }
  ~Page() { bmfDestroy(&font_); }
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;

  // Grey and colour pages get soft edges and grain, so that a threshold has a choice to make.
  PixPtr Render(int depth) {
    if (depth == 1) {
      return Own(pixClone(pix_.get()));
    }
    const PixPtr sharp = Own(pixConvert1To8(nullptr, pix_.get(), 230, 20));
    PixPtr grey = Own(pixBlockconv(sharp.get(), 1, 1));
    auto* const bytes = reinterpret_cast<uint8_t*>(pixGetData(grey.get()));
    for (size_t i = 0; i < BytesOf(grey).size; ++i) {
      bytes[i] += random_() % 12;
    }
    if (depth == 8) {
      return grey;
    }
    const PixPtr colour = Own(pixConvertTo32(grey.get()));
    return Own(pixMultConstantColor(colour.get(), 1.0F, 0.95F, 0.8F));
  }

 private:
  void Write(int left, int baseline, int width) {
    constexpr std::array kWords = {"the",   "river", "carried", "seven", "boats", "past",
                                   "every", "mill",  "before",  "dawn",  "while", "quiet",
                                   "town",  "1874",  "bridge",  "North", "grain", "market,"};
    std::string text;
    for (int used = 0;;) {
      const std::string word = std::string(kWords[random_() % kWords.size()]) + " ";
      bmfGetStringWidth(font_, (text + word).c_str(), &used);
      if (used > width) {
        break;
      }
      text += word;
    }
    pixSetTextline(pix_.get(), font_, text.c_str(), 1, left, baseline, nullptr, nullptr);
  }

  void DrawTable(int top) {
    constexpr int kCellWidth = kTextWidth / kTableColumns;
    for (int row = 0; row < kTableRows; ++row) {
      for (int column = 0; column < kTableColumns; ++column) {
        Box* cell = boxCreate(kMargin + column * kCellWidth, top + row * kRowPitch, kCellWidth + 1,
                              kRowPitch + 1);
        pixRenderBox(pix_.get(), cell, 3, L_SET_PIXELS);
        Write(cell->x + 20, cell->y + 54, kCellWidth - 40);
        boxDestroy(&cell);
      }
    }
  }

  std::minstd_rand random_;
  L_Bmf* font_ = bmfCreate(nullptr, 10);
  PixPtr pix_;
};

}  // namespace
}  // namespace tessocl

int main(int argc, char** argv) {
  if (argc != 5 && argc != 6) {
    std::fputs("usage: draw_page FILE DEPTH LINES SEED [table]\n", stderr);
    return 2;
  }
  tessocl::Page page(std::stoi(argv[3]), argc == 6, std::stoul(argv[4]));
  const tessocl::PixPtr pix = page.Render(std::stoi(argv[2]));
  pixSetResolution(pix.get(), 300, 300);
  return pixWrite(argv[1], pix.get(), getImpliedFileFormat(argv[1]));
}
