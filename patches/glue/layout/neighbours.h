// SPDX-License-Identifier: Apache-2.0
//
// Has the module find each blob's neighbours and the direction of its text, for a whole grid in one
// call, and stores the results in Tesseract's blobs. Each blob must be in just the cells that its
// box covers. The functions return false if they leave the work to Tesseract.

#ifndef TESSOCL_GLUE_LAYOUT_NEIGHBOURS_H_
#define TESSOCL_GLUE_LAYOUT_NEIGHBOURS_H_

#include "blobgrid.h"

namespace tessocl::glue {

// As StrokeWidth::SetNeighbours for each blob of the list, if the empty grid were to take them.
bool FindNeighbours(tesseract::BlobGrid& grid, tesseract::BLOBNBOX_LIST* blobs);
// The same for all in the grid, as dots of a leader.
bool FindLeaderNeighbours(tesseract::BlobGrid& grid);
// As StrokeWidth::FindTextlineFlowDirection.
bool FindFlows(tesseract::BlobGrid& grid, bool find_rules, bool only_horizontal,
               bool only_vertical);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_NEIGHBOURS_H_
