// SPDX-License-Identifier: Apache-2.0
//
// How Tesseract's grids hold a box.

#ifndef TESSOCL_GLUE_LAYOUT_GRID_CELLS_H_
#define TESSOCL_GLUE_LAYOUT_GRID_CELLS_H_

#include <array>
#include <tuple>

#include "bbgrid.h"

namespace tessocl::glue {

// As SortByBoxLeft.
inline std::tuple<int, int, int, int> OrderInCell(const tesseract::TBOX& box) {
  return {box.left(), box.right(), box.bottom(), box.top()};
}

template <typename Visit>
void ForEachCell(const tesseract::GridBase& grid, const tesseract::TBOX& box, const Visit& visit) {
  std::array<int, 2> low{};
  std::array<int, 2> high{};
  grid.GridCoords(box.left(), box.bottom(), low.data(), &low[1]);
  grid.GridCoords(box.right(), box.top(), high.data(), &high[1]);
  for (int row = low[1]; row <= high[1]; ++row) {
    for (int column = low[0]; column <= high[0]; ++column) {
      visit(row * grid.gridwidth() + column);
    }
  }
}

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_GRID_CELLS_H_
