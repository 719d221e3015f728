// SPDX-License-Identifier: Apache-2.0
//
// Draws a page of text that Tesseract reads well, from a seed and with Leptonica's built-in fonts.

#ifndef TESSOCL_TOOL_SAMPLE_PAGE_H_
#define TESSOCL_TOOL_SAMPLE_PAGE_H_

#include <cstdint>
#include <string>

#include "image/pix.h"

namespace tessocl {

struct PageDesign {
  uint32_t seed = 1;
  int width = 1700;
  int height = 0;  // 0: as the lines need.
  int lines = 12;  // Those that do not fit are left out.
  int depth = 8;   // 1, 8 or 32.
  int resolution = 300;
  bool table = false;  // A ruled table follows the lines.
  bool inverted = false;
};

struct SamplePage {
  PixPtr image;
  std::string text;  // A line for each line or table row that was drawn.
};

SamplePage DrawPage(const PageDesign& design);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_SAMPLE_PAGE_H_
