// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "layout/table_parts.h"

#include <algorithm>
#include <array>
#include <map>

#include "alignedblob.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

using tesseract::BLOBNBOX_C_IT;
using tesseract::ColPartition;
using tesseract::TBOX;

std::array<int, 4> SidesOf(const TBOX& box) {
  return {box.left(), box.bottom(), box.right(), box.top()};
}

// If two blobs have the same box, their order depends on every sort that they have been through.
bool BoxesDiffer(ColPartition* table, std::vector<ColPartition*> parts) {
  parts.push_back(table);
  std::vector<std::array<int, 4>> boxes;
  for (ColPartition* part : parts) {
    BLOBNBOX_C_IT blob(part->boxes());
    for (blob.mark_cycle_pt(); !blob.cycled_list(); blob.forward()) {
      boxes.push_back(SidesOf(blob.data()->bounding_box()));
    }
  }
  std::sort(boxes.begin(), boxes.end());
  return std::adjacent_find(boxes.begin(), boxes.end()) == boxes.end();
}

// Leaves the table the same bounds, with one blob for each side.
void SetInnerBlobsAside(ColPartition* table, tesseract::BLOBNBOX_CLIST* aside) {
  const TBOX bounds = table->bounding_box();
  unsigned sides_held = 0;
  BLOBNBOX_C_IT to(aside);
  BLOBNBOX_C_IT blob(table->boxes());
  for (blob.mark_cycle_pt(); !blob.cycled_list(); blob.forward()) {
    const TBOX& box = blob.data()->bounding_box();
    const unsigned sides =
        (box.left() == bounds.left() ? 1 : 0) | (box.top() == bounds.top() ? 2 : 0) |
        (box.right() == bounds.right() ? 4 : 0) | (box.bottom() == bounds.bottom() ? 8 : 0);
    if ((sides & ~sides_held) == 0) {
      to.add_to_end(blob.extract());
    }
    sides_held |= sides;
  }
}

}  // namespace

// Of the blobs, only their bounds reach from one step into the next. The last step sets the rest.
void AbsorbCells(ColPartition* table, const std::vector<ColPartition*>& cells,
                 const tesseract::WidthCallback& width_test) {
  const bool may_set_aside = cells.size() > 2 && tesseract::textord_debug_bugs == 0 &&
                             tesseract::textord_debug_tabfind == 0 && BoxesDiffer(table, cells) &&
                             TESSOCL_SHORTCUT("hooks/tables").Take();
  tesseract::BLOBNBOX_CLIST aside;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (i + 1 == cells.size()) {
      BLOBNBOX_C_IT(table->boxes()).add_list_after(&aside);
    } else if (may_set_aside && i > 0 && table->flow() != tesseract::BTFT_LEADER) {
      // A leader marks its blobs for good, but a table that is none never becomes one.
      SetInnerBlobsAside(table, &aside);
    }
    table->Absorb(cells[i], width_test);
  }
}

void DropSpareCopies(tesseract::ColSegment_CLIST* regions, const TBOX& page) {
  // A search remembers the neighbours of what it deletes, so a first, a middle and a last one stay.
  constexpr int kKeptCopies = 3;
  // A box overlaps every region if it reaches these innermost sides.
  std::array<int, 4> inner = SidesOf(page);
  tesseract::ColSegment_C_IT region(regions);
  for (region.mark_cycle_pt(); !region.cycled_list(); region.forward()) {
    const auto [left, bottom, right, top] = SidesOf(region.data()->bounding_box());
    inner = {std::max(inner[0], left), std::max(inner[1], bottom), std::min(inner[2], right),
             std::min(inner[3], top)};
  }
  std::map<std::array<int, 4>, int> copies;
  region.move_to_first();
  for (region.mark_cycle_pt(); !region.cycled_list(); region.forward()) {
    const TBOX& box = region.data()->bounding_box();
    const bool overlaps_all = box.area() > 0 && box.right() > inner[0] && box.top() > inner[1] &&
                              box.left() < inner[2] && box.bottom() < inner[3];
    if (overlaps_all && ++copies[SidesOf(box)] > kKeptCopies &&
        TESSOCL_SHORTCUT("hooks/tables").Take()) {
      delete region.extract();
    }
  }
}

}  // namespace tessocl::glue
