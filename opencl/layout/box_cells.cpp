// SPDX-License-Identifier: Apache-2.0

#include "layout/box_cells.h"

#include <array>
#include <numeric>
#include <tuple>

namespace tessocl::boxes {

void CheckGrid(const TessOclGrid& grid) {
  Require(grid.cell_size >= 1 && grid.cell_size <= 32767 &&
              grid.left == Wrapped(grid.left & 65535) &&
              grid.bottom == Wrapped(grid.bottom & 65535) && grid.columns >= 1 && grid.rows >= 1 &&
              max(grid.columns, grid.rows) <= 65535 && int64_t{grid.columns} * grid.rows <= 1 << 26,
          "the grid is out of range");
}

Buffer CellLists::Upload(Lane& lane, Bytes parameters, Bytes records) const {
  static constexpr std::array<char, 16> kPadding{};
  std::array<uint32_t, 4> starts{};
  std::vector<Bytes> pieces = {{starts.data(), sizeof starts}};
  uint32_t* start = starts.data();
  for (const Bytes array : {parameters, records, BytesOf(firsts_), BytesOf(entries_)}) {
    *start++ = static_cast<uint32_t>(TotalSize(pieces) / sizeof(uint32_t));
    pieces.push_back(array);
    pieces.push_back({kPadding.data(), RoundUp(array.size, kPadding.size()) - array.size});
  }
  Buffer buffer = lane.Temporary(TotalSize(pieces));
  lane.Upload(buffer, pieces);
  return buffer;
}

CellLists::CellLists(const TessOclGrid& grid, const TessOclBox* boxes, size_t stride, int count,
                     bool spread_up)
    : grid_(grid), firsts_(static_cast<size_t>(grid.columns) * grid.rows + 1) {
  const auto box_at = [&](int number) {
    return *reinterpret_cast<const TessOclBox*>(reinterpret_cast<const char*>(boxes) +
                                                number * stride);
  };
  struct Range {
    int corner;
    uint16_t columns;
    uint16_t rows;
  };
  const BoxCells cells = view();
  std::vector<Range> ranges(count);
  int64_t total = 0;
  for (int number = 0; number < count; ++number) {
    const TessOclBox box = box_at(number);
    const int left = ColumnAt(&cells, box.left);
    const int bottom = RowAt(&cells, box.bottom);
    const int columns = ColumnAt(&cells, box.right) - left + 1;
    const int rows = spread_up ? RowAt(&cells, box.top) - bottom + 1 : 1;
    ranges[number] = {bottom * grid.columns + left, static_cast<uint16_t>(columns),
                      static_cast<uint16_t>(rows)};
    total += int64_t{columns} * rows;
  }
  Require(total <= 1 << 26, "the boxes cover too many cells");
  const auto for_cells = [&](const Range& range, const auto& visit) {
    for (int row = 0; row < range.rows; ++row) {
      for (int column = 0; column < range.columns; ++column) {
        visit(firsts_[range.corner + row * grid.columns + column],
              (column == 0 ? kLeftmostCell : 0) | (row == 0 ? kLowestCell : 0));
      }
    }
  };
  for (const Range& range : ranges) {
    for_cells(range, [](int& size, int /*flags*/) { ++size; });
  }
  // Each list is filled from its end, which leaves its start.
  std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
  entries_.resize(total);
  for (int number = count - 1; number >= 0; --number) {
    const TessOclBox box = box_at(number);
    for_cells(ranges[number], [&](int& end, int flags) {
      entries_[--end] = {box, number << kTagShift | flags};
    });
  }
}

int CellLists::LongestList() const {
  int longest = 0;
  for (int cell = 0; cell < grid_.columns * grid_.rows; ++cell) {
    longest = max(longest, firsts_[cell + 1] - firsts_[cell]);
  }
  return longest;
}

std::vector<TessOclBox> SampleBoxes(std::minstd_rand& random, const TessOclGrid& grid, int count) {
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const int size = grid.cell_size;
  const int width = grid.columns * size;
  const int height = grid.rows * size;
  const bool upright = below(4) != 0;
  std::vector<TessOclBox> boxes;
  const auto add = [&](int x, int y, int across, int up) {
    const auto at = [](int value) { return static_cast<int16_t>(value); };
    if (!upright) {
      std::swap(x, y);
      std::swap(across, up);
    }
    x += grid.left;
    y += grid.bottom;
    boxes.push_back({at(x), at(y), at(x + across), at(y + up)});
  };
  for (int x = 0, y = 0; static_cast<int>(boxes.size()) < count;) {
    const int across = 1 + below(size);
    switch (below(24)) {
      case 0:
        add(below(width), below(height), 1 + below(3), 1 + below(3));
        break;
      case 1:
        add(below(width) - size, below(height), 1 + below(width), 1 + below(3));
        break;
      case 2:
        add(below(width), below(height) - size, 1 + below(width), 1 + below(height));
        break;
      default:
        add(x, y + below(2), across, size - below(size / 2 + 1));
        x += across + (below(6) == 0 ? below(2 * size) : below(3));
    }
    if (x > width) {
      x = below(3) == 0 ? below(2 * size) : 0;
      y = (y + size + below(size)) % height;
    }
  }
  const BoxCells cells = CellsOf(grid, nullptr, nullptr);
  const auto order = [&](const TessOclBox& box) {
    return std::make_tuple(-RowAt(&cells, box.bottom), box.left, box.right, box.bottom, box.top);
  };
  std::sort(boxes.begin(), boxes.end(),
            [&](const TessOclBox& a, const TessOclBox& b) { return order(a) < order(b); });
  return boxes;
}

}  // namespace tessocl::boxes
