// SPDX-License-Identifier: Apache-2.0
//
// Searches for the blobs that a diacritic may belong to.

#ifndef TESSOCL_GLUE_LAYOUT_NEAR_BLOBS_HOOK_H_
#define TESSOCL_GLUE_LAYOUT_NEAR_BLOBS_HOOK_H_

#include <utility>

#include "layout/flat_grid.h"
#include "register/shortcut.h"

namespace tessocl::glue {

// While it lives, this thread's NearBlobs search the grid as it was. So they also find blobs that
// have left it since.
class FrozenGrid {
 public:
  FrozenGrid(const tesseract::GridBase& grid, tesseract::BLOBNBOX_CLIST* cells, bool wanted)
      : grid_(grid, cells, wanted && TESSOCL_SHORTCUT("hooks/diacritics").On()),
        outer_(std::exchange(current, grid_.regular() ? &grid_ : nullptr)) {}
  ~FrozenGrid() { current = outer_; }
  FrozenGrid(const FrozenGrid&) = delete;
  FrozenGrid& operator=(const FrozenGrid&) = delete;

 private:
  friend class NearBlobs;
  static inline thread_local FlatGrid* current = nullptr;

  FlatGrid grid_;
  FlatGrid* outer_;
};

// Stands in for a search of the rectangle in unique mode, which must have been started.
class NearBlobs {
 public:
  NearBlobs(tesseract::BlobGridSearch& search, const tesseract::TBOX& rectangle)
      : search_(search), grid_(FrozenGrid::current) {
    if (grid_ != nullptr) {
      TESSOCL_SHORTCUT("hooks/diacritics").Take();
      rest_ = grid_->Search(rectangle);
    }
  }

  tesseract::BLOBNBOX* Next() {
    if (grid_ == nullptr) {
      return search_.NextRectSearch();
    }
    return rest_.first == rest_.second ? nullptr : grid_->blobs()[*rest_.first++].stock;
  }

 private:
  tesseract::BlobGridSearch& search_;
  FlatGrid* const grid_;
  std::pair<const int*, const int*> rest_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_NEAR_BLOBS_HOOK_H_
