// SPDX-License-Identifier: Apache-2.0
//
// The table finder's own grids. Each column of a ruled table grows to the size of the whole, and
// Tesseract's general code then walks all of them in every cell, for each. It looks for a second
// entry of the same segment, but the finder takes a segment out before it puts it in again.

#ifndef TESSOCL_GLUE_LAYOUT_SEGMENT_GRID_HOOK_H_
#define TESSOCL_GLUE_LAYOUT_SEGMENT_GRID_HOOK_H_

#include "layout/grid_cells.h"
#include "register/shortcut.h"
#include "tablefind.h"

namespace tesseract {

inline bool InsertInCells(const GridBase* grid, ColSegment_CLIST* cells, ColSegment* bbox) {
  if (!TESSOCL_SHORTCUT("hooks/segment-grid").Take()) {
    return false;
  }
  const auto order = tessocl::glue::OrderInCell(bbox->bounding_box());
  tessocl::glue::ForEachCell(*grid, bbox->bounding_box(), [&](int cell) {
    ColSegment_C_IT entry(&cells[cell]);
    if (entry.empty() ||
        tessocl::glue::OrderInCell(entry.data_relative(-1)->bounding_box()) <= order) {
      entry.add_to_end(bbox);
      return;
    }
    while (tessocl::glue::OrderInCell(entry.data()->bounding_box()) <= order) {
      entry.forward();
    }
    entry.add_before_then_move(bbox);
  });
  return true;
}

inline bool RemoveFromCells(const GridBase* grid, ColSegment_CLIST* cells, ColSegment* bbox) {
  if (!TESSOCL_SHORTCUT("hooks/segment-grid").Take()) {
    return false;
  }
  tessocl::glue::ForEachCell(*grid, bbox->bounding_box(), [&](int cell) {
    ColSegment_C_IT entry(&cells[cell]);
    for (entry.mark_cycle_pt(); !entry.cycled_list(); entry.forward()) {
      if (entry.data() == bbox) {
        entry.extract();
        return;
      }
    }
  });
  return true;
}

}  // namespace tesseract

#endif  // TESSOCL_GLUE_LAYOUT_SEGMENT_GRID_HOOK_H_
