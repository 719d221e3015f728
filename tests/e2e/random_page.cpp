// SPDX-License-Identifier: Apache-2.0

#include "tests/e2e/random_page.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace tessocl {
namespace {

// Leptonica's fonts have even sizes from 4 to 20 points at 300 dpi.
L_BMF* Font(int size) {
  struct Deleter {
    void operator()(L_BMF* font) const { bmfDestroy(&font); }
  };
  static std::map<int, std::unique_ptr<L_BMF, Deleter>> fonts;
  size = std::clamp(size / 2 * 2, 4, 20);
  if (!fonts[size]) {
    fonts[size].reset(bmfCreate(nullptr, size));
  }
  return fonts[size].get();
}

void Paint(Pix* page, int x, int y, const PixPtr& marks) {
  pixRasterop(page, x, y, pixGetWidth(marks.get()), pixGetHeight(marks.get()), PIX_PAINT,
              marks.get(), 0, 0);
}

// Each kind of region is drawn into an image of its own size.
class Composer {
 public:
  Composer(Painter& painter, int resolution, bool right_to_left)
      : painter_(painter),
        points_(std::max(Between(7, 11) * resolution / 300, 4)),
        em_(points_ * 4),
        right_to_left_(right_to_left) {}

  // Bands across the page, each with its own number of columns.
  void Fill(Pix* page) {
    const int margin = std::min(Between(0, 2 * em_), pixGetHeight(page) / 8);
    const int width = pixGetWidth(page) - 2 * margin;
    const int bottom = pixGetHeight(page) - margin;
    for (int top = margin; top + em_ < bottom;) {
      const int height = std::min(OneIn(3) ? Between(2, 5) * em_ : bottom, bottom - top);
      const int columns = Between(1, std::clamp(width / (9 * em_), 1, 4));
      const int gutter = Between(em_ * 2 / 3, 2 * em_);
      const int measure = (width + gutter) / columns - gutter;
      const int rule = OneIn(4) ? Between(1, 4) : 0;
      for (int column = 0; column < columns; ++column) {
        const int left = margin + column * (measure + gutter);
        FillColumn(page, left, top, measure, top + height);
        Painter::Blot(page, left - gutter / 2, top, column > 0 ? rule : 0, height);
      }
      top += height + Between(em_ / 2, 2 * em_);
    }
  }

 private:
  int Between(int least, int most) { return painter_.Between(least, most); }
  bool OneIn(int cases) { return Between(1, cases) == 1; }

  void FillColumn(Pix* page, int left, int top, int width, int bottom) {
    while (top + em_ < bottom) {
      const int height = std::min(Between(3, 16) * em_, bottom - top);
      const PixPtr region = Region(width, height);
      if (OneIn(16)) {
        pixInvert(region.get(), region.get());
      } else if (OneIn(10)) {
        pixSetOrClearBorder(region.get(), 2, 2, 2, 2, PIX_SET);
      }
      Paint(page, left, top, region);
      top += height + Between(0, em_);
      Painter::Blot(page, left, top, width, OneIn(5) ? Between(1, 5) : 0);
    }
  }

  PixPtr Region(int width, int height) {
    switch (Between(0, 23)) {
      case 0:
      case 1:
        return Table(width, height);
      case 2:
        return Picture(width, height);
      case 3:
        return OneIn(2) ? painter_.Halftone(width, height) : painter_.Hatching(width, height);
      case 4:
        return OneIn(2) ? painter_.Typing(width, height) : painter_.Ledger(width, height);
      case 5:
        return Ideographs(width, height, true);
      case 6:
        return Ideographs(width, height, OneIn(2));
      case 7:
        return Own(pixRotate90(Prose(height, width).get(), OneIn(2) ? 1 : -1));
      case 8:
        return OneIn(3) ? Staves(width, height) : Contents(width, height);
      default:
        return right_to_left_ && !OneIn(5) ? Cursive(width, height) : Prose(width, height);
    }
  }

  std::string Word() {
    constexpr std::string_view kLetters = "eeettaaooiinnsshhrrdlcumwfgypbvkj";
    const bool number = OneIn(12);
    std::string word(Between(1, number ? 4 : 8), ' ');
    for (char& letter : word) {
      letter = number ? "0123456789"[Between(0, 9)] : kLetters[Between(0, kLetters.size() - 1)];
    }
    word[0] = !number && OneIn(7) ? "ABCDEFGHILMPRSTW"[Between(0, 15)] : word[0];
    return OneIn(6) ? word + ",.,.;:!?-'"[Between(0, 9)] : word;
  }

  static int Width(L_BMF* font, const std::string& text) {
    int width = 0;
    bmfGetStringWidth(font, text.c_str(), &width);
    return width;
  }

  // Returns its width.
  static int Print(Pix* pix, L_BMF* font, const std::string& text, int left, int baseline) {
    pixSetTextline(pix, font, text.c_str(), 1, left, baseline, nullptr, nullptr);
    return Width(font, text);
  }

  // Paragraphs that are ragged, centred, set right or justified.
  PixPtr Prose(int width, int height) {
    PixPtr pix = Own(pixCreate(width, height, 1));
    const int points = OneIn(6) ? points_ + Between(-2, 8) : points_;
    L_BMF* const font = Font(points);
    const int pitch = std::max(points, 4) * Between(40, 64) / 10;
    const int setting = Between(0, 5);
    bool opens = true;
    for (int baseline = pitch * 4 / 5; baseline + pitch / 5 < height; baseline += pitch) {
      const int indent = opens ? em_ : 0;
      opens = OneIn(6);
      const int measure = (opens ? Between(width / 3, width) : width) - indent;
      std::string line = Word();
      for (std::string longer = line; Width(font, longer) <= measure; longer += " " + Word()) {
        line = longer;
      }
      const int spare = std::max(width - indent - Width(font, line), 0);
      const int left = indent + (setting == 0 ? spare : setting == 1 ? spare / 2 : 0);
      if (setting > 3 && !opens) {
        Justify(pix.get(), font, line, left, baseline, spare);
      } else {
        const int length = Print(pix.get(), font, line, left, baseline);
        Painter::Blot(pix.get(), left, baseline + Between(0, 4), length, OneIn(12) ? 2 : 0);
      }
    }
    return OneIn(8) ? Own(pixDilateBrick(nullptr, pix.get(), Between(1, 3), 2)) : std::move(pix);
  }

  static void Justify(Pix* pix, L_BMF* font, const std::string& line, int left, int baseline,
                      int spare) {
    const int gaps = std::max<int>(std::count(line.begin(), line.end(), ' '), 1);
    for (size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = line.find(' ', start);
      const std::string word = line.substr(start, end - start) + " ";
      left += Print(pix, font, word, left, baseline) + spare / gaps;
    }
  }

  // Joined letters with dots above and below, from the right.
  PixPtr Cursive(int width, int height) {
    PixPtr pix = Own(pixCreate(width, height, 1));
    const int pen = std::max(em_ / 12, 2);
    for (int baseline = em_; baseline + em_ / 2 < height; baseline += em_ * 3 / 2) {
      const int end = OneIn(5) ? Between(0, width / 2) : 0;
      for (int x = width - pen; x > end + em_ / 2;) {
        const int step = Between(em_ / 4, em_ / 2);
        const int rise = OneIn(6) ? -em_ / 3 : Between(em_ / 5, em_ * 3 / 4);
        pixRenderLine(pix.get(), x, baseline, x - pen, baseline - rise, pen, L_SET_PIXELS);
        Painter::Blot(pix.get(), x - step, baseline, step, pen);
        const int dot = OneIn(2) ? baseline + 2 * pen : baseline - em_ / 2;
        Painter::Blot(pix.get(), x - step / 2, dot, OneIn(3) ? pen + 1 : 0, pen + 1);
        x -= step + (OneIn(4) ? Between(pen, em_ / 2) : 0);
      }
    }
    return pix;
  }

  // Square characters of a few strokes, which need not touch.
  PixPtr Ideographs(int width, int height, bool vertical) {
    PixPtr pix = Own(pixCreate(width, height, 1));
    const int pen = std::max(em_ / 12, 2);
    const int along = em_ + Between(2, em_ / 5);
    const int across = em_ * Between(14, 20) / 10;
    for (int y = 0; y + em_ <= height; y += vertical ? along : across) {
      for (int x = 0; x + em_ <= width; x += vertical ? across : along) {
        for (int stroke = OneIn(20) ? 0 : Between(3, 7); stroke > 0; --stroke) {
          const int at = Between(0, em_ - pen);
          const int from = Between(0, em_ / 4);
          const int length = Between(em_ / 2, em_ - from);
          stroke % 2 == 0 ? Painter::Blot(pix.get(), x + at, y + from, pen, length)
                          : Painter::Blot(pix.get(), x + from, y + at, length, pen);
        }
      }
    }
    return pix;
  }

  PixPtr Table(int width, int height) {
    PixPtr pix = Own(pixCreate(width, height, 1));
    const int cell = std::max(width / Between(2, std::max(width / (4 * em_), 2)) - 1, 1);
    const int row = em_ * Between(13, 20) / 10;
    const int across = Between(0, 3);
    const int down = OneIn(2) ? across : 0;
    for (int y = 0; y < height; y += row) {
      Painter::Blot(pix.get(), 0, y, width, across);
      for (int x = 0; x < width; x += cell) {
        Painter::Blot(pix.get(), x, y, down, row);
        if (!OneIn(10)) {
          const std::string entry = x == 0 ? Word().substr(0, 5) : std::to_string(Between(1, 9999));
          Print(pix.get(), Font(points_), entry, x + em_ / 3, y + row - em_ / 3);
        }
      }
    }
    return pix;
  }

  // Titles and numbers, with leaders between them.
  PixPtr Contents(int width, int height) {
    PixPtr pix = Own(pixCreate(width, height, 1));
    const int dot = std::max(em_ / 9, 2);
    const int step = dot * Between(2, 5);
    for (int baseline = em_; baseline < height; baseline += em_ * 4 / 3) {
      int x = Print(pix.get(), Font(points_), Word(), 0, baseline) + step;
      for (; x < width - 2 * em_; x += step) {
        Painter::Blot(pix.get(), x, baseline - dot, dot, dot);
      }
      Print(pix.get(), Font(points_), std::to_string(Between(1, 99)), x + step, baseline);
    }
    return pix;
  }

  PixPtr Staves(int width, int height) {
    PixPtr pix = Own(pixCreate(width, height, 1));
    const int gap = em_ / 2;
    for (int top = 0; top + 4 * gap < height; top += 8 * gap) {
      for (int line = 0; line < 5; ++line) {
        Painter::Blot(pix.get(), 0, top + line * gap, width, 2);
      }
      for (int x = 0; x < width; x += Between(2, 5) * em_) {
        Painter::Blot(pix.get(), x, top, 2, 4 * gap);
        Painter::Blot(pix.get(), x + em_, top + Between(0, 3 * gap), gap, gap);
      }
    }
    return pix;
  }

  // Smooth shades, dithered or cut at a level.
  PixPtr Picture(int width, int height) {
    const int side = Between(3, 12);
    const PixPtr shades = Own(pixCreate(side, side, 8));
    for (int i = 0; i < side * side; ++i) {
      pixSetPixel(shades.get(), i % side, i / side, Between(0, 230));
    }
    const PixPtr grey = Own(pixScaleToSize(shades.get(), width, height));
    return Own(OneIn(2) ? pixDitherToBinary(grey.get()) : pixThresholdToBinary(grey.get(), 140));
  }

  Painter& painter_;
  const int points_;
  const int em_;
  const bool right_to_left_;
};

// Soft edges on paper that darkens towards one side.
PixPtr Shaded(Painter& painter, const PixPtr& ink, int depth) {
  const PixPtr sharp = Own(pixConvert1To8(nullptr, ink.get(), 235, painter.Between(10, 90)));
  PixPtr grey = Own(pixBlockconv(sharp.get(), 1, 1));
  const PixPtr corners = Own(pixCreate(2, 2, 8));
  pixSetPixel(corners.get(), 0, 0, painter.Between(0, 70));
  const PixPtr shadow =
      Own(pixScaleToSize(corners.get(), pixGetWidth(ink.get()), pixGetHeight(ink.get())));
  pixSubtractGray(grey.get(), grey.get(), shadow.get());
  if (depth == 8) {
    return grey;
  }
  return Own(pixMultConstantColor(Own(pixConvertTo32(grey.get())).get(), 1.0F, 0.95F, 0.8F));
}

}  // namespace

PixPtr RandomPage(Painter& painter, const PageShape& shape) {
  constexpr std::array kResolutions{100, 150, 200, 200, 240, 300, 300, 400};
  const auto one_in = [&](int cases) { return painter.Between(1, cases) == 1; };
  const int resolution = kResolutions[painter.Between(0, kResolutions.size() - 1)];
  const int width = shape.width * resolution / 100;
  const int height = shape.height * resolution / 100;
  PixPtr page = Own(pixCreate(width, height, 1));
  Composer(painter, resolution, shape.right_to_left).Fill(page.get());

  for (int specks = one_in(3) ? width * height / painter.Between(150, 5000) : 0; specks > 0;
       --specks) {
    const int x = painter.Between(0, width);
    const int y = painter.Between(0, height);
    const int size = painter.Between(1, 3);
    pixRasterop(page.get(), x, y, size, size, PIX_NOT(PIX_DST), nullptr, 0, 0);
  }
  if (one_in(10)) {
    Paint(page.get(), painter.Between(0, width / 2), 0, painter.Speckle(width / 3, height / 3));
  }
  // A scanner's black edge.
  Painter::Blot(page.get(), 0, 0, one_in(8) ? painter.Between(1, 40) : 0, height);
  if (const int depth = std::array{1, 1, 8, 32}[painter.Between(0, 3)]; depth > 1) {
    page = Shaded(painter, page, depth);
  }
  if (one_in(2)) {
    const int most = one_in(4) ? 120 : 25;
    page = Own(pixRotate(page.get(), static_cast<float>(painter.Between(-most, most)) / 1000,
                         L_ROTATE_SHEAR, L_BRING_IN_WHITE, 0, 0));
  }
  if (one_in(8)) {
    page = Own(pixRotateOrth(page.get(), painter.Between(1, 3)));
  }
  const int stated = one_in(6) ? 0 : resolution;
  pixSetResolution(page.get(), stated, stated);
  return page;
}

}  // namespace tessocl
