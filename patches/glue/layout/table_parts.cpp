// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "layout/table_parts.h"

#include <algorithm>
#include <array>

#include "alignedblob.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

using tesseract::BLOBNBOX_C_IT;
using tesseract::ColPartition;
using tesseract::TBOX;

// If two blobs have the same box, their order depends on every sort that they have been through.
bool BoxesDiffer(ColPartition* table, std::vector<ColPartition*> parts) {
  parts.push_back(table);
  std::vector<std::array<int, 4>> boxes;
  for (ColPartition* part : parts) {
    BLOBNBOX_C_IT blob(part->boxes());
    for (blob.mark_cycle_pt(); !blob.cycled_list(); blob.forward()) {
      const TBOX& box = blob.data()->bounding_box();
      boxes.push_back({box.left(), box.bottom(), box.right(), box.top()});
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

}  // namespace tessocl::glue
