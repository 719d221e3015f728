// SPDX-License-Identifier: Apache-2.0
//
// Joins a table's cells into one partition.

#ifndef TESSOCL_GLUE_LAYOUT_TABLE_PARTS_H_
#define TESSOCL_GLUE_LAYOUT_TABLE_PARTS_H_

#include <vector>

#include "colpartition.h"
#include "tablefind.h"

namespace tessocl::glue {

// Has the effect of table->Absorb(cell, width_test) for each cell in turn, each of which would sort
// and measure all the blobs so far.
void AbsorbCells(tesseract::ColPartition* table, const std::vector<tesseract::ColPartition*>& cells,
                 const tesseract::WidthCallback& width_test);

// Deletes all but the first few regions of each box that overlaps the page and all the others.
// GridMergeTableRegions, which comes next, may pass over a region. But the one that it starts with
// takes in all that it overlaps, and further copies of those leave no trace.
void DropSpareCopies(tesseract::ColSegment_CLIST* regions, const tesseract::TBOX& page);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_TABLE_PARTS_H_
