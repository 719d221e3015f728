// SPDX-License-Identifier: Apache-2.0
//
// Has the module do two steps of Tesseract's search for tab stops, for all blobs in one call:
// finding the nearest vertical line on each side of a blob, and testing whether the blob may stand
// on a tab stop. The functions return false if they leave the work to Tesseract.

#ifndef TESSOCL_GLUE_LAYOUT_TAB_STOPS_H_
#define TESSOCL_GLUE_LAYOUT_TAB_STOPS_H_

#include <vector>

#include "blobgrid.h"
#include "tabvector.h"

namespace tessocl::glue {

// As TabFind::SetBlobRuleEdges, but for the place that it leaves the lines' iterator in.
bool SetRuleEdges(const tesseract::GridBase& page, tesseract::ICOORD vertical,
                  tesseract::TabVector_LIST* lines, tesseract::BLOBNBOX_LIST* blobs);

struct TabRules {
  int least_gutter;
  double gutter_by_height;
  int ragged_gutter;
  int alignment;
};

// As TabFind::TestBoxForTabs for each blob, which must be in the lowest row of the cells that its
// box covers. It lists the candidates in the order of a full search.
bool FindTabCandidates(tesseract::BlobGrid& grid, const TabRules& rules,
                       std::vector<tesseract::BLOBNBOX*>* left,
                       std::vector<tesseract::BLOBNBOX*>* right);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_TAB_STOPS_H_
