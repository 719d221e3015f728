// SPDX-License-Identifier: Apache-2.0
//
// The nearest vertical line on each side of a blob, among those at its height. A halftone has
// thousands of short ones.

#ifndef TESSOCL_GLUE_LAYOUT_RULE_EDGES_H_
#define TESSOCL_GLUE_LAYOUT_RULE_EDGES_H_

#include <vector>

#include "bbgrid.h"
#include "blobbox.h"
#include "tabvector.h"

namespace tessocl::glue {

class RuleEdges {
 public:
  RuleEdges(const tesseract::GridBase& page, tesseract::ICOORD vertical,
            tesseract::TabVector_LIST* lines);

  // What TabFind::SetBlobRuleEdges does for one blob. Returns false if it leaves the blob to that.
  bool Set(tesseract::BLOBNBOX* blob) const;

 private:
  template <int kWay>
  int Find(const tesseract::TBOX& box, int x, int band_number) const;

  const tesseract::GridBase& page_;
  const tesseract::ICOORD vertical_;
  std::vector<const tesseract::TabVector*> lines_;
  std::vector<int> keys_;
  std::vector<std::vector<int>> bands_;  // The lines that reach into a band or the next.
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_RULE_EDGES_H_
