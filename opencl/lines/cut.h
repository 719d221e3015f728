// SPDX-License-Identifier: Apache-2.0
//
// Plans how a box of a page is cut out, turned and scaled to a line of the network's height. The
// kernels and the code for the CPU both follow that plan, a Cut. They give the pixels that
// Leptonica's pixClipRectangle, pixRotateOrth, pixScale, pixInvert and pixConvertTo8 would.
//
// Each of Leptonica's ways to scale is a weighted mean. Along one axis, a pixel of the result
// covers a stretch of the source, in sixteenths of a pixel, and the weights are the overlaps.
//
//   factor       stretch                        rounding   then sharpened over
//   under 0.7    up to the next pixel's start   + 128      3 by 3
//   1/2          32                             down       3 by 3
//   up to 1.4    16                             + 128      5 by 5, unless the factor is 1
//   above        16                             + 128; down for 2 and 4

#ifndef TESSOCL_LINES_CUT_H_
#define TESSOCL_LINES_CUT_H_

#include <cstddef>
#include <cstdint>

namespace tessocl::lines {

struct Page {
  size_t row_words() const { return (static_cast<size_t>(width) * depth + 31) / 32; }
  uint64_t bytes() const { return uint64_t{4} * row_words() * height; }

  const uint32_t* words;
  int32_t width;
  int32_t height;
  int32_t depth;
};

struct Box {
  int32_t left;
  int32_t top;
  int32_t width;
  int32_t height;
  int32_t turns;  // Quarters, clockwise.
  int32_t inverted;
};

// The plan for one line. oclkernels/lines.cl has the same struct.
struct Cut {
  struct Axis {
    int32_t from;  // The length in the source.
    int32_t to;
    float step;      // From one pixel's stretch to the next.
    int32_t page_x;  // What a step of one source pixel is on the page.
    int32_t page_y;
  };

  size_t row_words() const { return (static_cast<size_t>(across.to) + 3) / 4; }

  Axis across;  // `to` is 0 for a line that is left to the caller.
  Axis down;
  int32_t page_x;  // Of the first source pixel.
  int32_t page_y;
  int32_t stretch;  // 0 for up to the next.
  int32_t rounding;
  int32_t reach;  // Of the sharpening, from a window's centre.
  int32_t colour;
  int32_t inverted;
};

// No stretch touches more pixels than this.
constexpr int kMostTaps = 14;
// The sums and counts of the kernels are exact up to here.
constexpr int kWidestLine = 8192;

Cut PlanCut(const Page& page, const Box& box, int height);

}  // namespace tessocl::lines

#endif  // TESSOCL_LINES_CUT_H_
