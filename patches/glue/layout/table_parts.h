// SPDX-License-Identifier: Apache-2.0
//
// Joins a table's cells into one partition.

#ifndef TESSOCL_GLUE_LAYOUT_TABLE_PARTS_H_
#define TESSOCL_GLUE_LAYOUT_TABLE_PARTS_H_

#include <vector>

#include "colpartition.h"

namespace tessocl::glue {

// Has the effect of table->Absorb(cell, width_test) for each cell in turn, each of which would sort
// and measure all the blobs so far.
void AbsorbCells(tesseract::ColPartition* table, const std::vector<tesseract::ColPartition*>& cells,
                 const tesseract::WidthCallback& width_test);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_TABLE_PARTS_H_
