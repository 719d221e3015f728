// SPDX-License-Identifier: Apache-2.0
//
// Which sides of each blob may be on a tab stop, for all of a grid at once.

#ifndef TESSOCL_GLUE_LAYOUT_TAB_CANDIDATES_H_
#define TESSOCL_GLUE_LAYOUT_TAB_CANDIDATES_H_

#include <vector>

#include "blobgrid.h"

namespace tessocl::glue {

struct TabRules {
  int least_gutter;
  double gutter_by_height;
  int ragged_gutter;
  int alignment;
};

// As TabFind::TestBoxForTabs for each blob, which must be in the lowest row of the cells that its
// box covers. It lists the candidates in the order of a full search. Returns false if it leaves the
// work to Tesseract.
bool FindTabCandidates(tesseract::BlobGrid& grid, const TabRules& rules,
                       std::vector<tesseract::BLOBNBOX*>* left,
                       std::vector<tesseract::BLOBNBOX*>* right);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_TAB_CANDIDATES_H_
