// SPDX-License-Identifier: Apache-2.0
//
// Each blob's neighbours, and from them the direction of its text, for all of a grid at once.

#ifndef TESSOCL_GLUE_LAYOUT_NEIGHBOURS_HOOK_H_
#define TESSOCL_GLUE_LAYOUT_NEIGHBOURS_HOOK_H_

#include <array>
#include <functional>
#include <vector>

#include "layout/flat_grid.h"

namespace tessocl::glue {

class Neighbours {
 public:
  // StrokeWidth's constants.
  struct Rules {
    double reach;
    double stroke_fraction;
    double stroke_tolerance;
    int trap_longest;
    int trap_shortest;
    int too_few_to_vote;
  };
  enum class Kind { kText, kTextOrRules, kLeaders };

  Neighbours(const tesseract::GridBase& grid, tesseract::BLOBNBOX_CLIST* cells, const Rules& rules);

  size_t size() const { return grid_.blobs().size(); }

  // As StrokeWidth::SetNeighbours for each blob. Returns false if it leaves that to Tesseract.
  bool Find(Kind kind);
  // After Find, the rest of StrokeWidth::FindTextlineFlowDirection.
  void FindFlows(bool only_horizontal, bool only_vertical,
                 const std::function<void(tesseract::BLOBNBOX*)>& simplify);

 private:
  template <tesseract::BlobNeighbourDir kSide>
  bool FindOnSide(int index, int reach, bool leaders);

  FlatGrid grid_;
  const int cell_size_;
  const Rules rules_;
  // Places among the grid's blobs. The one past the last stands for none.
  std::vector<std::array<int, tesseract::BND_COUNT>> links_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_NEIGHBOURS_HOOK_H_
