// SPDX-License-Identifier: Apache-2.0
//
// Finds the connected components of a binary image, from its horizontal runs of black pixels. Runs
// that touch at a corner belong together.

#ifndef TESSOCL_LAYOUT_COMPONENTS_H_
#define TESSOCL_LAYOUT_COMPONENTS_H_

#include <vector>

#include "layout/binary_page.h"

namespace tessocl::shapes {

// Black pixels side by side, of the connected component with that index.
struct Run {
  int32_t row;
  int32_t left;
  int32_t right;
  int32_t component;
};

// For words that come in raster order.
inline void AddRuns(std::vector<Run>& runs, int column, int row, uint32_t bits) {
  while (bits != 0) {
    const int begin = __builtin_clz(bits);
    const uint32_t white = ~bits & kAllPixels >> begin;
    const int end = white == 0 ? 32 : __builtin_clz(white);
    if (begin == 0 && !runs.empty() && runs.back().right == 32 * column && runs.back().row == row) {
      runs.back().right += end;
    } else {
      runs.push_back({row, 32 * column + begin, 32 * column + end, 0});
    }
    bits &= static_cast<uint32_t>(uint64_t{kAllPixels} >> end);
  }
}

// In raster order, cut to a box within the page.
std::vector<Run> RunsIn(const BinaryPage& page, const Box& box);

// Gives each run its component, and returns their boxes. They come by their first pixel, as those
// of pixConnComp do.
std::vector<Box> FindComponents(std::vector<Run>& runs);

}  // namespace tessocl::shapes

#endif  // TESSOCL_LAYOUT_COMPONENTS_H_
