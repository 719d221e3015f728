// SPDX-License-Identifier: Apache-2.0
//
// Usage: enlarge PAGE WIDTH HEIGHT OUTPUT
//
// Writes a white PNG image of that size and of the page's depth, with the page in two corners.

#include <cstdio>
#include <string>

#include "image/pix.h"

int main(int argc, char** argv) {
  if (argc != 5) {
    std::fputs("usage: enlarge PAGE WIDTH HEIGHT OUTPUT\n", stderr);
    return 2;
  }
  const auto page = tessocl::Own(pixRead(argv[1]));
  const int width = std::stoi(argv[2]);
  const int height = std::stoi(argv[3]);
  const auto large = tessocl::Own(pixCreate(width, height, pixGetDepth(page.get())));
  pixSetBlackOrWhite(large.get(), L_SET_WHITE);
  pixCopyResolution(large.get(), page.get());
  const int page_width = pixGetWidth(page.get());
  const int page_height = pixGetHeight(page.get());
  // Without the margin, so that a thin strip has some ink.
  for (const int corner : {0, 1}) {
    pixRasterop(large.get(), corner * (width - page_width + 120) - 62,
                corner * (height - page_height + 120) - 70, page_width, page_height, PIX_SRC,
                page.get(), 0, 0);
  }
  pixSetZlibCompression(large.get(), 1);
  return pixWrite(argv[4], large.get(), IFF_PNG);
}
