// SPDX-License-Identifier: Apache-2.0
//
// What the stages that work on blobs' boxes share: checks of their inputs, and CellLists, which
// lists the boxes by the cells of a grid as oclkernels/box_cells.cl reads them. This file also
// defines enough of OpenCL C that a kernel file included after it compiles as C++.

#ifndef TESSOCL_LAYOUT_BOX_CELLS_H_
#define TESSOCL_LAYOUT_BOX_CELLS_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

#include "layout/records.h"
#include "stages/stage_work.h"
#include "tessocl/blobs.h"

namespace tessocl::boxes {

using std::clamp, std::fabs, std::max, std::min, std::sqrt;
// NOLINTBEGIN(readability-identifier-naming): they are OpenCL's.
using uint = uint32_t;
using ulong = uint64_t;
#define global
// NOLINTEND(readability-identifier-naming)
#define TESSOCL_INLINE inline __attribute__((always_inline))

#include "oclkernels/box_cells.cl"

// A work-item gives up after so many rows and entries, and the host then does its work.
constexpr int kMostTurns = 4096;

// Whether it has an area, and sides that Tesseract can measure.
inline bool IsProper(const TessOclBox& box) {
  return (static_cast<unsigned>(box.right - box.left - 1) < 32767) &
         (static_cast<unsigned>(box.top - box.bottom - 1) < 32767);
}

void CheckGrid(const TessOclGrid& grid);

class CellLists {
 public:
  // The first box is at `boxes`, and each next one `stride` bytes on. Unless they spread up, each
  // is in its lowest row alone.
  CellLists(const TessOclGrid& grid, const TessOclBox* boxes, size_t stride, int count,
            bool spread_up);

  BoxCells view() const { return CellsOf(grid_, firsts_.data(), entries_.data()); }
  // In one buffer with a kernel's other arrays, since each copy costs the driver time.
  Buffer Upload(Lane& lane, Bytes parameters, Bytes records) const;
  int LongestList() const;

 private:
  TessOclGrid grid_;
  std::vector<int> firsts_;
  std::vector<CellEntry> entries_;
};

// For samples: lines of letters with dust, rules and frames among them, in the order of a full
// search.
std::vector<TessOclBox> SampleBoxes(std::minstd_rand& random, const TessOclGrid& grid, int count);

}  // namespace tessocl::boxes

#endif  // TESSOCL_LAYOUT_BOX_CELLS_H_
