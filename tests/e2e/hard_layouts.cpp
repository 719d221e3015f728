// SPDX-License-Identifier: Apache-2.0
//
// Usage: hard_layouts FIRST_SEED LAST_SEED
//
// Draws text among speckle, halftones, hatching, ledgers and typewritten marks, and prints the
// layout that the public API finds in it.

#include <allheaders.h>
#include <tesseract/baseapi.h>

#include <array>
#include <cmath>
#include <iostream>
#include <memory>
#include <random>
#include <string>

#include "image/pix.h"
#include "tool/sample/sample_page.h"

namespace tessocl {
namespace {

constexpr int kSide = 1100;

class Painter {
 public:
  explicit Painter(uint32_t seed) : random_(seed) {}

  int Between(int least, int most) {
    return least + static_cast<int>(random_() % (most - least + 1));
  }

  PixPtr Speckle(int width, int height) {
    const int percent = Between(8, 40);
    const int grain = Between(1, 3);
    return Marks(width, height, grain, grain, [&](Pix* pix, int x, int y) {
      Blot(pix, x, y, Between(1, 100) <= percent ? grain : 0, grain);
    });
  }

  PixPtr Halftone(int width, int height) {
    const int pitch = Between(4, 8);
    return Marks(width, height, pitch, pitch, [&](Pix* pix, int x, int y) {
      const int size =
          static_cast<int>(pitch * (0.6 + 0.45 * std::sin(x / 70.0) * std::cos(y / 50.0)));
      Blot(pix, x, y, size, size);
    });
  }

  PixPtr Hatching(int width, int height) {
    return Marks(width, height, 14, 20, [&](Pix* pix, int x, int y) {
      pixRenderLine(pix, x, y, x + Between(0, 9), y + Between(6, 18), 3, L_SET_PIXELS);
    });
  }

  PixPtr Ledger(int width, int height) {
    const int column = Between(80, 130);
    const int rule = Between(0, 2);
    return Marks(width, height, column, 40, [&](Pix* pix, int x, int y) {
      Blot(pix, x, y, column, rule);
      Blot(pix, x, y, rule, 40);
      Word(pix, x + 12, y + 10, Between(2, 4), 14, 0, 20);
    });
  }

  // Some rows have a fixed pitch, and the others leave that in doubt.
  PixPtr Typing(int width, int height) {
    const int size = Between(18, 24);
    return Marks(width, height, Between(220, 400), 2 * size + 10, [&](Pix* pix, int x, int y) {
      const int wobble = Between(0, 2) * 2;
      for (int word = Between(1, 3); word > 0; --word) {
        x = Word(pix, x, y, Between(1, 4), size, wobble, size + Between(0, 2)) + size;
      }
    });
  }

 private:
  static void Blot(Pix* pix, int x, int y, int width, int height) {
    pixRasterop(pix, x, y, width, height, PIX_SET, nullptr, 0, 0);
  }

  // Of hollow letters. Returns where it ends.
  int Word(Pix* pix, int x, int y, int letters, int pitch, int wobble, int height) {
    for (; letters > 0; --letters, x += pitch + Between(-wobble, wobble)) {
      const int width = Between(pitch / 2, pitch - 4);
      const int left = x + (pitch - width) / 2;
      Blot(pix, left, y, width, height);
      pixRasterop(pix, left + 3, y + 3, width - 6, height - 6, PIX_CLR, nullptr, 0, 0);
    }
    return x;
  }

  template <typename Mark>
  static PixPtr Marks(int width, int height, int across, int down, const Mark& mark) {
    PixPtr pix = Own(pixCreate(width, height, 1));
    for (int y = 0; y < height; y += down) {
      for (int x = 0; x < width; x += across) {
        mark(pix.get(), x, y);
      }
    }
    return pix;
  }

  std::minstd_rand random_;
};

PixPtr HardPage(uint32_t seed) {
  constexpr std::array kKinds{&Painter::Speckle, &Painter::Halftone, &Painter::Hatching,
                              &Painter::Ledger, &Painter::Typing};
  Painter painter(seed);
  PageDesign design;
  design.seed = seed;
  design.width = design.height = kSide;
  design.depth = 1;
  design.lines = painter.Between(2, 16);
  PixPtr page = DrawPage(design).image;
  for (int patch = 0; patch < 5; ++patch) {
    // Each kind in turn covers most of a page.
    const int least = patch == 0 ? 700 : 60;
    const int width = painter.Between(least, least + 350);
    const int height = painter.Between(least, least + 350);
    const size_t kind = patch == 0 ? seed % kKinds.size() : painter.Between(0, kKinds.size() - 1);
    const PixPtr marks = (painter.*kKinds[kind])(width, height);
    const int left = painter.Between(0, kSide - width);
    const int top = painter.Between(0, kSide - height);
    const int operation = painter.Between(0, 2) == 0 ? PIX_PAINT : PIX_SRC;
    pixRasterop(page.get(), left, top, width, height, operation, marks.get(), 0, 0);
  }
  return page;
}

void PrintLayout(tesseract::PageIterator& layout) {
  do {
    for (const auto level : {tesseract::RIL_BLOCK, tesseract::RIL_TEXTLINE, tesseract::RIL_WORD}) {
      int left = 0;
      int top = 0;
      int right = 0;
      int bottom = 0;
      if (layout.IsAtBeginningOf(level) &&
          layout.BoundingBox(level, &left, &top, &right, &bottom)) {
        std::cout << "level " << level << " type " << layout.BlockType() << ": " << left << " "
                  << top << " " << right << " " << bottom << "\n";
      }
    }
  } while (layout.Next(tesseract::RIL_WORD));
}

}  // namespace
}  // namespace tessocl

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: hard_layouts FIRST_SEED LAST_SEED\n";
    return 2;
  }
  tesseract::TessBaseAPI api;
  api.InitForAnalysePage();
  for (int seed = std::stoi(argv[1]); seed <= std::stoi(argv[2]); ++seed) {
    const tessocl::PixPtr page = tessocl::HardPage(seed);
    for (const auto mode : {tesseract::PSM_AUTO, tesseract::PSM_SPARSE_TEXT}) {
      std::cout << "seed " << seed << " mode " << mode << "\n";
      api.SetPageSegMode(mode);
      api.SetImage(page.get());
      if (const std::unique_ptr<tesseract::PageIterator> layout{api.AnalyseLayout()}) {
        tessocl::PrintLayout(*layout);
      }
    }
  }
}
