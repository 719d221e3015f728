// SPDX-License-Identifier: Apache-2.0
//
// GridIndex replaces the linked lists in which Tesseract's grids (BBGrid) keep the items of each
// cell, and IndexCursor walks through it for a search. A cell is a run of numbers in one array, in
// the order that Tesseract's list would have. An entry says whether its item is also in the cell to
// the left or above, so a search can pass over most cells of a long item.
//
// Tesseract changes boxes while they are in a grid. So the index reads them anew each time, and
// what it knows of an item comes from the cells alone.

#ifndef TESSOCL_GLUE_LAYOUT_GRID_INDEX_H_
#define TESSOCL_GLUE_LAYOUT_GRID_INDEX_H_

#include <tesseract/export.h>

#include <cstdint>
#include <memory>
#include <vector>

namespace tesseract {
class GridBase;
class TBOX;
}  // namespace tesseract

namespace tessocl::glue {

class TESS_API GridIndex {
 public:
  // The box is the item's own, not a copy.
  struct Item {
    void* address;
    const tesseract::TBOX* box;
  };

  // Null if Tesseract's lists are to hold the grid.
  static std::unique_ptr<GridIndex> For(const tesseract::GridBase& grid);
  explicit GridIndex(const tesseract::GridBase& grid);

  // Into the cell of the box's lower left corner, and on each axis that spreads, all that it
  // covers.
  void Insert(Item item, bool spreads_across, bool spreads_up);
  void InsertInCell(Item item, int x, int y);
  void Remove(Item item);
  void Clear();

  // The addresses of the items whose boxes meet the area, in the order of a search of it. One that
  // has moved may come again.
  std::vector<void*> Overlapping(const tesseract::TBOX& area) const;
  int SizeOf(int cell) const { return static_cast<int>(cells_[cell].size); }
  bool AnyCellRepeatsAnItem() const;

 private:
  friend class IndexCursor;

  // An entry is the number of an insertion, shifted past two flags. Each is set unless the item is
  // known to be in that neighbouring cell.
  static constexpr uint32_t kNotLeft = 1;
  static constexpr uint32_t kNotAbove = 2;
  static constexpr int kFlagBits = 2;

  // The word before a cell's entries is their room.
  struct Cell {
    uint32_t first;
    uint32_t size;
  };

  int ColumnOf(int x) const;
  int RowOf(int y) const;
  const Item& ItemOf(uint32_t entry) const { return items_[entry >> kFlagBits]; }
  uint32_t Enter(Item item);
  int PlaceFor(const Cell& cell, Item item) const;
  void Add(int cell, int place, uint32_t entry);
  void Erase(int cell, int place);
  void Flag(int cell, const void* address, uint32_t flag);
  int NextStart(int from, int end) const;

  const int cell_size_;
  const int left_;
  const int bottom_;
  const int width_;
  const int height_;
  std::vector<Cell> cells_;
  std::vector<uint32_t> entries_;
  uint32_t used_ = 1;
  std::vector<Item> items_;
  std::vector<uint64_t> starts_;  // A bit for each cell that has an entry with kNotLeft.
  uint64_t changes_ = 0;
};

// A place in one cell. Like the iterator of a ring, it stays on its entry while others come and go,
// and has finished when it is back at the entry where it began.
class TESS_API IndexCursor {
 public:
  // For each search, before its first cell.
  void Begin(GridIndex* index, int y) {
    index_ = index;
    first_row_ = y;
    changes_at_start_ = index != nullptr ? index->changes_ : 0;
  }
  bool in_use() const { return index_ != nullptr; }

  void Enter(int x, int y) {
    cell_ = &index_->cells_[y * index_->width_ + x];
    Rewind();
  }
  bool empty() const { return cell_->size == 0; }
  bool finished() const { return finished_ || empty(); }
  void* address() const { return index_->items_[current_].address; }
  void* AddressAfter();

  void Step() {
    if (place_ >= cell_->size || NumberAt(place_) != current_) {
      return StepAfterChange();
    }
    place_ = place_ + 1 < cell_->size ? place_ + 1 : 0;
    current_ = NumberAt(place_);
    finished_ = current_ == origin_ || (place_ == 0 && !Find(origin_, nullptr));
  }
  // The search has forgotten what it returned, and may return it again.
  void StartOver() {
    changes_at_start_ = ~uint64_t{0};
    Rewind();
  }
  void EraseCurrent();

  // Each of these moves on to the next entry that its kind of search can return, if there is one,
  // and keeps x and y up to date.

  // From the top row down: an entry in the cell of its box's lower left corner.
  bool SeekCorner(int* x, int* y);
  // The same way through a range of cells: an entry whose box meets the area. With `once`, most
  // entries of an item that has been met are passed over.
  bool SeekOverlap(const tesseract::TBOX& area, int left, int right, int bottom, bool once, int* x,
                   int* y);
  // Column after column, each from lane 0 down to `last_lane`: the first of another cell. With
  // `once`, a cell that is just like the one before it is passed over.
  bool SeekSideways(int step, int last_lane, bool once, int* lane, int* x, int* y);
  // Row after row, with the lanes from left to right.
  bool SeekVertically(int step, int last_lane, int* lane, int* x, int* y);

 private:
  uint32_t EntryAt(uint32_t place) const { return index_->entries_[cell_->first + place]; }
  uint32_t NumberAt(uint32_t place) const { return EntryAt(place) >> GridIndex::kFlagBits; }
  void Rewind() {
    place_ = 0;
    current_ = origin_ = NumberAt(0);
    finished_ = empty();
  }
  bool Find(uint32_t number, uint32_t* place) const;
  void StepAfterChange();
  template <typename Wanted>
  bool SeekInRest(const Wanted& wanted);
  template <typename Wanted>
  bool SeekInCell(int cell, uint32_t flags, const Wanted& wanted);
  bool Sweep(int first_cell, int lines, int line_stride, int lanes, int lane_stride, bool once,
             int* line, int* lane);

  GridIndex* index_ = nullptr;
  const GridIndex::Cell* cell_ = nullptr;
  uint32_t place_ = 0;
  uint32_t current_ = 0;
  uint32_t origin_ = 0;
  bool finished_ = true;
  int first_row_ = 0;
  uint64_t changes_at_start_ = 0;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_GRID_INDEX_H_
