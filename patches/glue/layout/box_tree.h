// SPDX-License-Identifier: Apache-2.0
//
// Numbered boxes in a quadtree. Unlike in Tesseract's grids, a large box costs no more than a small
// one, and a search passes quickly over what is empty.

#ifndef TESSOCL_GLUE_LAYOUT_BOX_TREE_H_
#define TESSOCL_GLUE_LAYOUT_BOX_TREE_H_

#include <algorithm>
#include <cstdint>
#include <vector>

#include "rect.h"

namespace tessocl::glue {

class BoxTree {
 public:
  // What a search knows of some boxes before it looks at them.
  struct Summary {
    tesseract::TBOX bounds;
    int32_t largest_area = -1;

    void Add(const Summary& other) {
      bounds += other.bounds;
      largest_area = std::max(largest_area, other.largest_area);
    }
  };

  // Boxes may lie outside the page, and there may be more of them.
  BoxTree(const tesseract::TBOX& page, size_t expected) : page_(page) {
    while (depth_ < 8 && size_t{4} << 2 * depth_ < expected) {
      ++depth_;
    }
    leaves_.resize(size_t{1} << 2 * depth_);
    nodes_.resize(2 * leaves_.size());
  }

  void Insert(const tesseract::TBOX& box, int number) {
    const int column = Cell((box.left() + box.right()) / 2 - page_.left(), page_.width());
    const int row = Cell((box.bottom() + box.top()) / 2 - page_.bottom(), page_.height());
    const Summary summary{box, box.area()};
    size_t node = 1;
    for (int bit = depth_ - 1; bit >= 0; --bit) {
      nodes_[node].Add(summary);
      node = 4 * node + (row >> bit & 1 ? 2 : 0) + (column >> bit & 1);
    }
    nodes_[node].Add(summary);
    leaves_[node - leaves_.size()].push_back({summary, number});
  }

  // Calls visit(number) for each box whose own summary and whose nodes' pass `wanted`, and removes
  // those for which that returns true. It starts at the lower left, or with `backwards` opposite.
  template <typename Wanted, typename Visit>
  void Search(const Wanted& wanted, const Visit& visit, bool backwards = false) {
    SearchUnder(1, wanted, visit, backwards ? 3 : 0);
  }

 private:
  struct Entry {
    Summary summary;
    int number;
  };

  int Cell(int offset, int length) const {
    return static_cast<int>(std::clamp<int64_t>(
        offset * (int64_t{1} << depth_) / std::max(length, 1), 0, (1 << depth_) - 1));
  }

  template <typename Wanted, typename Visit>
  void SearchUnder(size_t node, const Wanted& wanted, const Visit& visit, size_t first_child) {
    if (nodes_[node].largest_area < 0 || !wanted(nodes_[node])) {
      return;
    }
    Summary rest;
    if (node >= leaves_.size()) {
      std::vector<Entry>& leaf = leaves_[node - leaves_.size()];
      size_t kept = 0;
      for (const Entry& entry : leaf) {
        if (!wanted(entry.summary) || !visit(entry.number)) {
          rest.Add(entry.summary);
          leaf[kept++] = entry;
        }
      }
      leaf.resize(kept);
    } else {
      for (size_t i = 0; i < 4; ++i) {
        const size_t child = 4 * node + (i ^ first_child);
        SearchUnder(child, wanted, visit, first_child);
        rest.Add(nodes_[child]);
      }
    }
    nodes_[node] = rest;
  }

  tesseract::TBOX page_;
  int depth_ = 0;
  std::vector<Summary> nodes_;  // The root is 1, and the children of n start at 4 n.
  std::vector<std::vector<Entry>> leaves_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_BOX_TREE_H_
