// SPDX-License-Identifier: Apache-2.0
//
// A grid of blobs, copied into arrays for many searches. It does not follow the grid's changes.

#ifndef TESSOCL_GLUE_LAYOUT_FLAT_GRID_H_
#define TESSOCL_GLUE_LAYOUT_FLAT_GRID_H_

#include <algorithm>
#include <cstdint>
#include <vector>

#include "blobgrid.h"

namespace tessocl::glue {

// 1 if all hold, else 0. It has no branches, which would be unpredictable.
template <typename... Conditions>
int All(Conditions... conditions) {
  return (static_cast<int>(conditions) & ...);
}

class FlatGrid {
 public:
  struct Blob {
    tesseract::TBOX box;
    tesseract::BLOBNBOX* stock;
  };

  // If it is not wanted, it is empty and not regular.
  FlatGrid(const tesseract::GridBase& grid, tesseract::BLOBNBOX_CLIST* cells, bool wanted);

  // Whether each blob is in just the cells that its box covers. Nothing else works if not.
  bool regular() const { return regular_; }
  const std::vector<Blob>& blobs() const { return blobs_; }
  // Places in blobs(), in the order of a full search.
  const std::vector<int>& order() const { return order_; }

  // The places of the blobs that a search of the rectangle returns, in its order but once each.
  // They last until the next call.
  std::pair<const int*, const int*> Search(const tesseract::TBOX& rectangle) {
    const int left = Cell(columns_, rectangle.left() - grid_.bleft().x());
    const int right = std::max(left, Cell(columns_, rectangle.right() - grid_.bleft().x()));
    const int top = Cell(rows_, rectangle.top() - grid_.bleft().y());
    const int bottom = std::min(top, Cell(rows_, rectangle.bottom() - grid_.bleft().y()));
    int* found = found_.data();
    for (int row = top; row >= bottom; --row) {
      const int* const firsts = &firsts_[static_cast<size_t>(row) * grid_.gridwidth()];
      const int second_cell = firsts[left + 1];
      const int end = firsts[right + 1];
      for (int at = firsts[left]; at < end; ++at) {
        const Entry& entry = entries_[at];
        *found = entry.blob;
        found +=
            All(1 - All(!entry.leftmost, at >= second_cell), 1 - All(!entry.topmost, row != top),
                entry.box.left() <= rectangle.right(), entry.box.right() >= rectangle.left(),
                entry.box.bottom() <= rectangle.top(), entry.box.top() >= rectangle.bottom());
      }
    }
    return {found_.data(), found};
  }

 private:
  struct Entry {
    tesseract::TBOX box;
    int blob;
    bool leftmost;
    bool topmost;
  };

  static int Cell(const std::vector<uint16_t>& by_pixel, int pixel) {
    return by_pixel[std::clamp(pixel, 0, static_cast<int>(by_pixel.size()) - 1)];
  }

  const tesseract::GridBase& grid_;
  std::vector<uint16_t> columns_;
  std::vector<uint16_t> rows_;
  std::vector<int> firsts_;  // Each cell's first entry, and the end.
  std::vector<Entry> entries_;
  std::vector<Blob> blobs_;
  std::vector<int> order_;
  std::vector<int> found_;
  bool regular_ = false;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_FLAT_GRID_H_
