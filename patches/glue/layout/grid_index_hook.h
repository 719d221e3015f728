// SPDX-License-Identifier: Apache-2.0
//
// Connects Tesseract's BBGrid and GridSearch to the GridIndex of grid_index.h. A patch changes the
// types of a few of their members to these classes, whose functions have the names that Tesseract
// already calls. They use the index if the grid has one, and else Tesseract's lists.

#ifndef TESSOCL_GLUE_LAYOUT_GRID_INDEX_HOOK_H_
#define TESSOCL_GLUE_LAYOUT_GRID_INDEX_HOOK_H_

#include <array>
#include <bitset>
#include <memory>
#include <unordered_set>
#include <utility>
#include <vector>

#include "grid_index.h"

namespace tessocl::glue {

template <typename Item>
GridIndex::Item ForIndex(Item* item) {
  return {item, &item->bounding_box()};
}

// Stands in for a grid's pointer to its lists, and is no larger.
template <typename List>
class GridCells {
 public:
  explicit GridCells(std::nullptr_t) {}
  GridCells& operator=(List* lists) {
    held_->lists = lists;
    return *this;
  }
  operator List*() const { return held_->lists; }  // NOLINT(google-explicit-constructor)

  // Returns whether there is an index, and no need for lists.
  bool Reset(const tesseract::GridBase& grid) {
    held_->index = GridIndex::For(grid);
    return index() != nullptr;
  }
  GridIndex* index() const { return held_->index.get(); }

 private:
  struct Held {
    List* lists = nullptr;
    std::unique_ptr<GridIndex> index;
  };
  std::unique_ptr<Held> held_ = std::make_unique<Held>();
};

// NOLINTBEGIN(readability-identifier-naming): the names are Tesseract's and the library's.
template <typename Item, typename List, typename ListIterator>
class CellIterator : public IndexCursor {
 public:
  CellIterator& operator=(List* list) {
    in_list_.set_to_list(list);
    return *this;
  }
  bool empty() { return in_use() ? IndexCursor::empty() : in_list_.empty(); }
  bool cycled_list() { return in_use() ? finished() : in_list_.cycled_list(); }
  Item* data() { return in_use() ? static_cast<Item*>(address()) : in_list_.data(); }
  // A search only ever looks one ahead, and marks only a cell's first entry.
  Item* data_relative(int8_t ahead) {
    return in_use() ? static_cast<Item*>(AddressAfter()) : in_list_.data_relative(ahead);
  }
  void mark_cycle_pt() { in_use() ? void() : in_list_.mark_cycle_pt(); }
  void move_to_first() { in_use() ? StartOver() : void(in_list_.move_to_first()); }
  void forward() { in_use() ? Step() : void(in_list_.forward()); }
  void extract() { in_use() ? EraseCurrent() : void(in_list_.extract()); }

 private:
  ListIterator in_list_;
};

// The items that a search has returned. The first few take no allocation.
class ReturnedItems {
 public:
  ReturnedItems() {}  // NOLINT(modernize-use-equals-default): that might clear the slots.

  std::pair<const void*, bool> insert(const void* item) {
    size_t slot = (reinterpret_cast<uintptr_t>(item) * uint64_t{0x9e3779b97f4a7c15}) >> 56;
    for (; taken_[slot]; slot = (slot + 1) % kSlots) {
      if (slots_[slot] == item) {
        return {item, false};
      }
    }
    if (count_ < kSlots / 2) {
      ++count_;
      taken_[slot] = true;
      slots_[slot] = item;
      return {item, true};
    }
    if (more_ == nullptr) {
      more_ = std::make_unique<std::unordered_set<const void*>>();
    }
    return {item, more_->insert(item).second};
  }

  // The next that it has not returned of those that met the area at its first call, or null.
  void* NextIn(const GridIndex& index, const tesseract::TBOX& area) {
    if (next_ == 0) {
      listed_ = index.Overlapping(area);
    }
    while (next_ < listed_.size()) {
      if (void* const item = listed_[next_++]; insert(item).second) {
        return item;
      }
    }
    return nullptr;
  }

  void clear() {
    next_ = 0;
    count_ = 0;
    taken_.reset();
    more_.reset();
  }

 private:
  static constexpr size_t kSlots = 256;

  std::vector<void*> listed_;
  size_t next_ = 0;
  size_t count_ = 0;
  std::bitset<kSlots> taken_;
  std::unique_ptr<std::unordered_set<const void*>> more_;
  std::array<const void*, kSlots> slots_;
};
// NOLINTEND(readability-identifier-naming)

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_GRID_INDEX_HOOK_H_
