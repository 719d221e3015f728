// SPDX-License-Identifier: Apache-2.0
//
// Serves the table finder with its partitions.

#ifndef TESSOCL_GLUE_LAYOUT_TABLE_PARTS_H_
#define TESSOCL_GLUE_LAYOUT_TABLE_PARTS_H_

#include <vector>

#include "colpartitiongrid.h"

namespace tessocl::glue {

// Has the effect of table->Absorb(cell, width_test) for each cell in turn, each of which would sort
// and measure all the blobs so far.
void AbsorbCells(tesseract::ColPartition* table, const std::vector<tesseract::ColPartition*>& cells,
                 const tesseract::WidthCallback& width_test);

// Enters the grid's images in one of their own. Returns false if the shortcut is off.
bool CopyImages(tesseract::ColPartitionGrid* grid, tesseract::ColPartitionGrid* images);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_TABLE_PARTS_H_
