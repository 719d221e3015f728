// SPDX-License-Identifier: Apache-2.0
//
// Usage: hard_layouts FIRST_SEED LAST_SEED
//
// Draws text among speckle, halftones, hatching, ledgers and typewritten marks, and prints the
// layout that the public API finds in it.

#include <allheaders.h>
#include <tesseract/baseapi.h>

#include <array>
#include <iostream>
#include <memory>
#include <string>

#include "image/pix.h"
#include "tests/e2e/painter.h"
#include "tool/sample/sample_page.h"

namespace tessocl {
namespace {

constexpr int kSide = 1100;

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
