// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "layout/flat_grid.h"

#include <limits>

namespace tessocl::glue {
namespace {

std::vector<uint16_t> CellsByPixel(int cells, int size) {
  std::vector<uint16_t> by_pixel;
  for (int cell = 0; cell < cells; ++cell) {
    by_pixel.insert(by_pixel.end(), size, cell);
  }
  return by_pixel;
}

}  // namespace

FlatGrid::FlatGrid(const tesseract::GridBase& grid, tesseract::BLOBNBOX_CLIST* cells, bool wanted)
    : grid_(grid) {
  const int width = grid.gridwidth();
  const int height = grid.gridheight();
  if (!wanted || std::min(width, height) < 1 ||
      std::max(width, height) > std::numeric_limits<uint16_t>::max()) {
    return;
  }
  columns_ = CellsByPixel(width, grid.gridsize());
  rows_ = CellsByPixel(height, grid.gridsize());
  firsts_.resize(static_cast<size_t>(width) * height + 1);
  std::vector<size_t> row_ends;
  size_t covered = 0;
  for (int row = 0, cell = 0; row < height; ++row) {
    for (int column = 0; column < width; ++column, ++cell) {
      firsts_[cell] = static_cast<int>(entries_.size());
      if (cells[cell].empty()) {
        continue;
      }
      // A blob that began earlier is in the cell before or below, whose order is the same.
      int beside = column > 0 ? firsts_[cell - 1] : 0;
      int below = row > 0 ? firsts_[cell - width] : 0;
      tesseract::BLOBNBOX_C_IT it(&cells[cell]);
      for (it.mark_cycle_pt(); !it.cycled_list(); it.forward()) {
        const tesseract::TBOX& box = it.data()->bounding_box();
        const int left = Cell(columns_, box.left() - grid.bleft().x());
        const int right = Cell(columns_, box.right() - grid.bleft().x());
        const int bottom = Cell(rows_, box.bottom() - grid.bleft().y());
        const int top = Cell(rows_, box.top() - grid.bleft().y());
        if (column < left || column > right || row < bottom || row > top) {
          return;
        }
        int blob = static_cast<int>(blobs_.size());
        if (column == left && row == bottom) {
          blobs_.push_back({box, it.data()});
          covered += static_cast<size_t>(right - left + 1) * (top - bottom + 1);
        } else {
          int& at = column > left ? beside : below;
          const int end = firsts_[column > left ? cell : cell - width + 1];
          while (at < end && blobs_[entries_[at].blob].stock != it.data()) {
            ++at;
          }
          if (at == end) {
            return;
          }
          blob = entries_[at].blob;
        }
        entries_.push_back({box, blob, column == left, row == top});
      }
    }
    row_ends.push_back(blobs_.size());
  }
  firsts_.back() = static_cast<int>(entries_.size());
  order_.reserve(blobs_.size());
  for (int row = height - 1; row >= 0; --row) {
    for (size_t blob = row > 0 ? row_ends[row - 1] : 0; blob < row_ends[row]; ++blob) {
      order_.push_back(static_cast<int>(blob));
    }
  }
  found_.resize(blobs_.size() + 1);
  regular_ = covered == entries_.size();
}

}  // namespace tessocl::glue
