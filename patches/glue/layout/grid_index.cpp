// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "layout/grid_index.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <tuple>

#include "bbgrid.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

using tesseract::TBOX;

constexpr uint32_t kFirstRoom = 3;
// So many entries can be read from any place in a cell.
constexpr uint32_t kStride = 4;

// As SortByBoxLeft.
bool Precedes(const TBOX& a, const TBOX& b) {
  if (a.left() != b.left()) {
    return a.left() < b.left();
  }
  return std::make_tuple(a.right(), a.bottom(), a.top()) <
         std::make_tuple(b.right(), b.bottom(), b.top());
}

int LowestBit(uint64_t bits) {
#ifdef __GNUC__
  return __builtin_ctzll(bits);
#else
  return static_cast<int>(std::bitset<64>(~bits & (bits - 1)).count());
#endif
}

}  // namespace

std::unique_ptr<GridIndex> GridIndex::For(const tesseract::GridBase& grid) {
  return std::min({grid.gridsize(), grid.gridwidth(), grid.gridheight()}) > 0 &&
                 TESSOCL_SHORTCUT("hooks/index").Take()
             ? std::make_unique<GridIndex>(grid)
             : nullptr;
}

// An unused cell starts at the first word of the entries, which is there to be read.
GridIndex::GridIndex(const tesseract::GridBase& grid)
    : cell_size_(grid.gridsize()),
      left_(grid.bleft().x()),
      bottom_(grid.bleft().y()),
      width_(grid.gridwidth()),
      height_(grid.gridheight()),
      cells_(static_cast<size_t>(width_) * height_),
      entries_(kStride),
      starts_(cells_.size() / 64 + 1) {}

inline int GridIndex::ColumnOf(int x) const {
  return std::clamp((x - left_) / cell_size_, 0, width_ - 1);
}

inline int GridIndex::RowOf(int y) const {
  return std::clamp((y - bottom_) / cell_size_, 0, height_ - 1);
}

inline uint32_t GridIndex::Enter(Item item) {
  ++changes_;
  items_.push_back(item);
  return static_cast<uint32_t>(items_.size() - 1) << kFlagBits;
}

// Before the first greater box, or -1 if the item comes before that. In a cell whose boxes have
// changed, CLIST::add_sorted lets the last entry decide first.
inline int GridIndex::PlaceFor(const Cell& cell, Item item) const {
  const uint32_t* const first = &entries_[cell.first];
  const uint32_t* const end = first + cell.size;
  if (first == end || Precedes(*ItemOf(end[-1]).box, *item.box)) {
    return static_cast<int>(cell.size);
  }
  const uint32_t* const found = std::find_if(first, end, [&](uint32_t entry) {
    return ItemOf(entry).address == item.address || Precedes(*item.box, *ItemOf(entry).box);
  });
  const bool present = ItemOf(end[-1]).address == item.address ||
                       (found != end && ItemOf(*found).address == item.address);
  return present ? -1 : static_cast<int>(found - first);
}

inline void GridIndex::Add(int cell, int place, uint32_t entry) {
  auto& [first, size] = cells_[cell];
  if (first == 0 || size == entries_[first - 1]) {
    const uint32_t room = std::max(kFirstRoom, 2 * size + 1);
    const uint32_t moved = used_ + 1;
    used_ = moved + room;
    if (used_ + kStride > entries_.size()) {
      entries_.resize(std::max<size_t>(size_t{used_} * 3 / 2, 4096));
    }
    entries_[moved - 1] = room;
    for (uint32_t i = 0; i < size; ++i) {
      entries_[moved + i] = entries_[first + i];
    }
    first = moved;
  }
  starts_[cell / 64] |= uint64_t{entry & kNotLeft} << cell % 64;
  uint32_t* const entries = &entries_[first];
  for (uint32_t i = place; i < size; ++i) {
    std::swap(entry, entries[i]);
  }
  entries[size++] = entry;
}

inline void GridIndex::Erase(int cell, int place) {
  auto& [first, size] = cells_[cell];
  uint32_t* const entries = &entries_[first];
  uint32_t flags = 0;
  --size;
  for (uint32_t i = 0; i < size; ++i) {
    flags |= entries[i] = entries[i < static_cast<uint32_t>(place) ? i : i + 1];
  }
  starts_[cell / 64] &= ~(uint64_t{~flags & kNotLeft} << cell % 64);
}

inline void GridIndex::Flag(int cell, const void* address, uint32_t flag) {
  for (uint32_t i = 0; i < cells_[cell].size; ++i) {
    if (uint32_t& entry = entries_[cells_[cell].first + i]; ItemOf(entry).address == address) {
      entry |= flag;
      starts_[cell / 64] |= uint64_t{flag & kNotLeft} << cell % 64;
    }
  }
}

// Or `end`, if there is none before that.
inline int GridIndex::NextStart(int from, int end) const {
  for (unsigned cell = from; cell < static_cast<unsigned>(end); cell = (cell | 63) + 1) {
    if (const uint64_t bits = starts_[cell / 64] >> cell % 64; bits != 0) {
      return std::min(static_cast<int>(cell) + LowestBit(bits), end);
    }
  }
  return end;
}

void GridIndex::Insert(Item item, bool spreads_across, bool spreads_up) {
  const uint32_t entry = Enter(item);
  const int left = ColumnOf(item.box->left());
  const int bottom = RowOf(item.box->bottom());
  const int right = spreads_across ? ColumnOf(item.box->right()) : left;
  const int top = spreads_up ? RowOf(item.box->top()) : bottom;
  for (int y = bottom; y <= top; ++y) {
    for (int x = left, cell = y * width_ + left; x <= right; ++x, ++cell) {
      if (const int place = PlaceFor(cells_[cell], item); place >= 0) {
        Add(cell, place, entry | (x == left ? kNotLeft : 0) | (y == top ? kNotAbove : 0));
      }
    }
  }
}

void GridIndex::InsertInCell(Item item, int x, int y) {
  const int cell = y * width_ + x;
  if (const int place = PlaceFor(cells_[cell], item); place >= 0) {
    Add(cell, place, Enter(item) | kNotLeft | kNotAbove);
  }
}

// If the box has changed, entries may stay behind, and those at the edge lose their neighbour.
void GridIndex::Remove(Item item) {
  ++changes_;
  const int left = ColumnOf(item.box->left());
  const int bottom = RowOf(item.box->bottom());
  const int right = ColumnOf(item.box->right());
  const int top = RowOf(item.box->top());
  for (int y = bottom; y <= top; ++y) {
    for (int x = left, cell = y * width_ + left; x <= right; ++x, ++cell) {
      for (int place = SizeOf(cell) - 1; place >= 0; --place) {
        if (ItemOf(entries_[cells_[cell].first + place]).address == item.address) {
          Erase(cell, place);
        }
      }
      if (x == right && x + 1 < width_) {
        Flag(cell + 1, item.address, kNotLeft);
      }
      if (y == bottom && y > 0) {
        Flag(cell - width_, item.address, kNotAbove);
      }
    }
  }
}

void GridIndex::Clear() {
  ++changes_;
  if (!items_.empty()) {
    std::fill(cells_.begin(), cells_.end(), Cell{});
    std::fill(starts_.begin(), starts_.end(), 0);
    items_.clear();
    used_ = 1;
  }
}

std::vector<void*> GridIndex::Overlapping(const TBOX& area) const {
  // The entries are gathered first, and their boxes tested afterwards, both without branches.
  std::array<uint32_t, 256> met;  // NOLINT(*-member-init): it is filled as needed.
  size_t count = 0;
  std::vector<void*> found;
  const auto sift = [&] {
    size_t kept = found.size();
    found.resize(kept + count);
    for (size_t i = 0; i < count; ++i) {
      const auto [address, box] = ItemOf(met[i]);
      found[kept] = address;
      kept += int{box->left() <= area.right()} & int{box->right() >= area.left()} &
              int{box->bottom() <= area.top()} & int{box->top() >= area.bottom()};
    }
    found.resize(kept);
    count = 0;
  };
  const auto add = [&](const Cell cell, uint32_t flags) {
    uint32_t place = 0;
    do {
      if (count + kStride > met.size()) {
        sift();
      }
#pragma GCC unroll 4
      for (uint32_t i = 0; i < kStride; ++i, ++place) {
        const uint32_t entry = met[count] = entries_[cell.first + place];
        count += ((entry & flags) == flags) & (place < cell.size);
      }
    } while (place < cell.size);
  };
  const int left = ColumnOf(area.left());
  const int right = ColumnOf(area.right());
  const int top = RowOf(area.top());
  for (int row = top, bottom = std::min(RowOf(area.bottom()), top); row >= bottom; --row) {
    const uint32_t flags = row < top ? kNotAbove : 0;
    const int end = row * width_ + right + 1;
    int cell = row * width_ + left;
    add(cells_[cell], flags);
    while ((cell = NextStart(cell + 1, end)) < end) {
      add(cells_[cell], flags | kNotLeft);
    }
  }
  sift();
  return found;
}

bool GridIndex::AnyCellRepeatsAnItem() const {
  for (const Cell& cell : cells_) {
    const uint32_t* const entries = &entries_[cell.first];
    for (uint32_t later = 1; later < cell.size; ++later) {
      for (uint32_t earlier = 0; earlier < later; ++earlier) {
        if (ItemOf(entries[earlier]).address == ItemOf(entries[later]).address) {
          return true;
        }
      }
    }
  }
  return false;
}

bool IndexCursor::Find(uint32_t number, uint32_t* place) const {
  for (uint32_t at = 0; at < cell_->size; ++at) {
    if (NumberAt(at) == number) {
      if (place != nullptr) {
        *place = at;
      }
      return true;
    }
  }
  return false;
}

void* IndexCursor::AddressAfter() {
  Find(current_, &place_);
  return index_->items_[NumberAt((place_ + 1) % cell_->size)].address;
}

void IndexCursor::StepAfterChange() {
  if (Find(current_, &place_)) {
    Step();
    return;
  }
  // The entry has been erased, and the next has taken its place.
  finished_ = place_ >= cell_->size;
  place_ = finished_ ? 0 : place_;
  current_ = NumberAt(place_);
  origin_ = NumberAt(0);
}

void IndexCursor::EraseCurrent() {
  GridIndex& index = *index_;
  const auto cell = static_cast<int>(cell_ - index.cells_.data());
  if (!Find(current_, &place_)) {
    return;
  }
  ++index.changes_;
  index.Erase(cell, static_cast<int>(place_));
  if ((cell + 1) % index.width_ != 0) {
    index.Flag(cell + 1, address(), GridIndex::kNotLeft);
  }
  if (cell >= index.width_) {
    index.Flag(cell - index.width_, address(), GridIndex::kNotAbove);
  }
}

// In the rest of the current cell.
template <typename Wanted>
inline bool IndexCursor::SeekInRest(const Wanted& wanted) {
  for (; !finished(); Step()) {
    if (wanted(index_->items_[current_])) {
      return true;
    }
  }
  return false;
}

// Enters the cell if it has an entry that is wanted. One that lacks any of the flags never is.
template <typename Wanted>
inline bool IndexCursor::SeekInCell(int cell, uint32_t flags, const Wanted& wanted) {
  const GridIndex::Cell& next = index_->cells_[cell];
  const uint32_t* const entries = &index_->entries_[next.first];
  for (uint32_t place = 0; place < next.size; ++place) {
    if ((entries[place] & flags) == flags && wanted(index_->ItemOf(entries[place]))) {
      cell_ = &next;
      place_ = place;
      current_ = entries[place] >> GridIndex::kFlagBits;
      origin_ = entries[0] >> GridIndex::kFlagBits;
      finished_ = false;
      return true;
    }
  }
  return false;
}

// An item that has not moved has its corner where its row of entries starts. One that has moved to
// the right is seen there too, or just after the last stop, and shows how far the search may jump.
bool IndexCursor::SeekCorner(int* x, int* y) {
  const GridIndex& index = *index_;
  int column = *x;
  int row = *y;
  int jump_limit = column + 1;
  const auto has_corner_here = [&](const GridIndex::Item& item) {
    // As RowOf would say, whose division delays a branch that is often mispredicted.
    const int above = item.box->bottom() - index.bottom_ - row * index.cell_size_;
    if ((above < 0 && row > 0) || (above >= index.cell_size_ && row < index.height_ - 1)) {
      return false;
    }
    const int own = index.ColumnOf(item.box->left());
    jump_limit = own > column ? std::min(jump_limit, own) : jump_limit;
    return own == column;
  };
  bool found = SeekInRest(has_corner_here);
  while (!found && row >= 0) {
    const int row_start = row * index.width_;
    column = index.NextStart(row_start + column + 1, row_start + jump_limit) - row_start;
    jump_limit = index.width_;
    if (column < index.width_) {
      found = SeekInCell(row_start + column, 0, has_corner_here);
    } else {
      column = -1;
      --row;
    }
  }
  *x = found ? column : index.width_;
  *y = row;
  return found;
}

bool IndexCursor::SeekOverlap(const TBOX& area, int left, int right, int bottom, bool once, int* x,
                              int* y) {
  const GridIndex& index = *index_;
  const auto overlaps = [&](const GridIndex::Item& item) { return area.overlap(*item.box); };
  if (SeekInRest(overlaps)) {
    return true;
  }
  const bool skips = once && index.changes_ == changes_at_start_;
  int column = *x + 1;
  int row = *y;
  const int end = std::max(left, right) + 1;
  do {
    const int row_start = row * index.width_;
    const uint32_t flags = skips && row != first_row_ ? GridIndex::kNotAbove : 0;
    for (; column < end; ++column) {
      const bool jumps = skips && column != left;
      column = jumps ? index.NextStart(row_start + column, row_start + end) - row_start : column;
      if (column < end &&
          SeekInCell(row_start + column, flags | (jumps ? GridIndex::kNotLeft : 0), overlaps)) {
        *x = column;
        *y = row;
        return true;
      }
    }
    column = left;
  } while (--row >= bottom);
  *x = end;  // A further call finds nothing either.
  *y = row;
  return false;
}

// Through the cells first_cell + line * line_stride + lane * lane_stride, from after line 0's
// `lane`.
inline bool IndexCursor::Sweep(int first_cell, int lines, int line_stride, int lanes,
                               int lane_stride, bool once, int* line, int* lane) {
  const GridIndex::Cell* const cells = index_->cells_.data();
  lines = index_->items_.empty() ? 0 : lines;
  const auto repeats = [&](const GridIndex::Cell& cell) {
    const GridIndex::Cell& before = (&cell)[-line_stride];
    const uint32_t* const entries = index_->entries_.data();
    uint32_t differences = 0;
    for (uint32_t i = 0; i < cell.size && cell.size == before.size; ++i) {
      differences |= entries[cell.first + i] ^ entries[before.first + i];
    }
    return cell.size == before.size && differences >> GridIndex::kFlagBits == 0;
  };
  for (int at = 0, next = *lane + 1; at < lines; ++at, next = 0, first_cell += line_stride) {
    for (; next < lanes; ++next) {
      if (const GridIndex::Cell& cell = cells[first_cell + next * lane_stride];
          cell.size != 0 && !(once && at > 0 && repeats(cell))) {
        cell_ = &cell;
        Rewind();
        *line = at;
        *lane = next;
        return true;
      }
    }
  }
  return false;
}

bool IndexCursor::SeekSideways(int step, int last_lane, bool once, int* lane, int* x, int* y) {
  const int width = index_->width_;
  const int top = *y + *lane;
  int moved = 0;
  if (!Sweep(top * width + *x, step > 0 ? width - *x : *x + 1, step,
             std::clamp(last_lane, 0, top) + 1, -width,
             once && index_->changes_ == changes_at_start_, &moved, lane)) {
    return false;
  }
  *x += step * moved;
  *y = top - *lane;
  return true;
}

bool IndexCursor::SeekVertically(int step, int last_lane, int* lane, int* x, int* y) {
  const int width = index_->width_;
  const int left = *x - *lane;
  int moved = 0;
  if (!Sweep(*y * width + left, step > 0 ? index_->height_ - *y : *y + 1, step * width,
             std::clamp(last_lane, 0, width - 1 - left) + 1, 1, false, &moved, lane)) {
    return false;
  }
  *x = left + *lane;
  *y += step * moved;
  return true;
}

}  // namespace tessocl::glue
