// SPDX-License-Identifier: Apache-2.0
//
// Usage: draw_page FILE DEPTH LINES SEED [table]
//
// The tool's sample page at 300 dpi, in the format that FILE's extension names. It is there without
// the tool too.

#include <cstdio>
#include <random>
#include <string>

#include "tool/sample/sample_page.h"

int main(int argc, char** argv) {
  if (argc != 5 && argc != 6) {
    std::fputs("usage: draw_page FILE DEPTH LINES SEED [table]\n", stderr);
    return 2;
  }
  tessocl::PageDesign design;
  design.width = 1201;
  design.depth = std::stoi(argv[2]);
  design.lines = std::stoi(argv[3]);
  design.seed = std::stoul(argv[4]);
  design.table = argc == 6;
  const tessocl::PixPtr pix = tessocl::DrawPage(design).image;
  // Grain gives each threshold a choice to make.
  std::minstd_rand random(design.seed + 1);
  for (size_t i = 0; design.depth > 1 && i < BytesOf(pix).size / 4; ++i) {
    pixGetData(pix.get())[i] += random() & (design.depth == 8 ? 0x07070707 : 0x07070700);
  }
  return pixWrite(argv[1], pix.get(), getImpliedFileFormat(argv[1]));
}
