// SPDX-License-Identifier: Apache-2.0
//
// Speeds up TabVector::MergeSimilarTabVectors. On a speckled page one tab stop takes in thousands
// of others, and each time Tesseract would copy its list of blobs and visit every one. TabMerger
// holds those lists meanwhile, and leaves Tesseract only the blobs that matter.

#ifndef TESSOCL_GLUE_LAYOUT_TAB_MERGER_H_
#define TESSOCL_GLUE_LAYOUT_TAB_MERGER_H_

#include <climits>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "blobbox.h"
#include "tabvector.h"

namespace tessocl::glue {

class TabMerger {
 public:
  struct Tab {
    tesseract::TabVector* vector;
    tesseract::BLOBNBOX_CLIST* blobs;
  };

  // Stops that are more than `reach` pixels apart are never similar.
  TabMerger(const tesseract::ICOORD& vertical, tesseract::TabVector_LIST* stops, int reach);
  // Gives each stop all its blobs back.
  ~TabMerger();
  TabMerger(const TabMerger&) = delete;
  TabMerger& operator=(const TabMerger&) = delete;

  // Whether `first` and all the stops after it are too far from this one.
  bool OutOfReach(const tesseract::TabVector& stop, tesseract::TabVector* first) const;
  // Comes before TabVector::MergeWith, and leaves that only the three blobs that decide its line.
  void Merge(Tab into, Tab from);

 private:
  struct Blob {
    tesseract::BLOBNBOX* blob;
    int bottom;
    int outwards;  // How far it reaches to the stop's side.
  };
  struct Held {
    tesseract::BLOBNBOX_CLIST* list;
    std::vector<Blob> blobs;
  };

  std::vector<Blob> Take(Tab tab);

  const tesseract::ICOORD vertical_;
  const int64_t reach_;
  // For each stop, the least key that it or a later one had at first.
  std::unordered_map<tesseract::TabVector*, int> least_onwards_;
  int last_moved_ = INT_MIN;  // The same for the last stop whose key may have changed.
  std::unordered_map<tesseract::TabVector*, Held> held_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_TAB_MERGER_H_
