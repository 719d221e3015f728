// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "layout/long_rows.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

using tesseract::BLOBNBOX;
using tesseract::C_OUTLINE_IT;

constexpr int kCallsWithoutGrid = 8;

// Null if a box is turned inside out, and so could overlap one that it does not meet.
std::unique_ptr<tesseract::BlobGrid> GridOf(tesseract::BLOBNBOX_LIST* row, int least_height) {
  std::vector<BLOBNBOX*> blobs;
  tesseract::TBOX bounds;
  tesseract::BLOBNBOX_IT blob(row);
  for (blob.mark_cycle_pt(); !blob.cycled_list(); blob.forward()) {
    const tesseract::TBOX& box = blob.data()->bounding_box();
    if (box.null_box()) {
      return nullptr;
    }
    bounds += box;
    if (box.height() >= least_height) {
      blobs.push_back(blob.data());
    }
  }
  const double side = 2 * std::sqrt(bounds.area() / (static_cast<double>(blobs.size()) + 1));
  auto grid = std::make_unique<tesseract::BlobGrid>(static_cast<int>(std::max(side, 8.0)),
                                                    bounds.botleft(), bounds.topright());
  for (BLOBNBOX* const tall : blobs) {
    grid->InsertBBox(true, true, tall);
  }
  return grid;
}

}  // namespace

void HandOverOutlines(tesseract::C_BLOB_IT& whole, BLOBNBOX* part) {
  if (part->cblob() != nullptr && TESSOCL_SHORTCUT("hooks/rows").Take()) {
    C_OUTLINE_IT(part->cblob()->out_list()).add_list_before(whole.data()->out_list());
  }
}

bool RowOverlaps::Count(const tesseract::TBOX& box, tesseract::BLOBNBOX_LIST* row, int* count) {
  if (row != row_) {
    row_ = row;
    calls_ = 0;
    grid_ = nullptr;
  }
  if (calls_++ == kCallsWithoutGrid && TESSOCL_SHORTCUT("hooks/rows").Take()) {
    grid_ = GridOf(row, least_height_);
  }
  if (grid_ == nullptr) {
    return false;
  }
  tesseract::BlobGridSearch search(grid_.get());
  search.SetUniqueMode(true);
  search.StartRectSearch(box);
  *count = 0;
  while (const BLOBNBOX* const other = search.NextRectSearch()) {
    *count += box.major_overlap(other->bounding_box()) ? 1 : 0;
  }
  return true;
}

void RowOverlaps::Forget(BLOBNBOX* blob) {
  if (grid_ != nullptr) {
    grid_->RemoveBBox(blob);
  }
}

}  // namespace tessocl::glue
