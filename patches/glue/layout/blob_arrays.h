// SPDX-License-Identifier: Apache-2.0
//
// Converts Tesseract's boxes, blobs and grids to the plain records of tessocl/blobs.h, which the
// module's stages of layout analysis take. It also says when those stages may be used.

#ifndef TESSOCL_GLUE_LAYOUT_BLOB_ARRAYS_H_
#define TESSOCL_GLUE_LAYOUT_BLOB_ARRAYS_H_

#include <array>
#include <cfloat>
#include <vector>

#include "alignedblob.h"
#include "blobgrid.h"
#include "module/array_call.h"
#include "tessocl/blobs.h"

namespace tessocl::glue {

// The stages print nothing, and have coordinates of 16 bits and floats without excess precision.
inline bool StagesApply() {
  return tesseract::textord_debug_tabfind == 0 && sizeof(tesseract::TDimension) == 2 &&
         FLT_EVAL_METHOD == 0;
}

// For fewer, a call to a device takes the host longer than the work.
inline int PlacesFor(size_t blobs) {
  return blobs < 512 ? TESSOCL_NATIVE : TESSOCL_ON_DEVICE | TESSOCL_NATIVE;
}

inline TessOclBox RecordOf(const tesseract::TBOX& box) {
  return {static_cast<int16_t>(box.left()), static_cast<int16_t>(box.bottom()),
          static_cast<int16_t>(box.right()), static_cast<int16_t>(box.top())};
}

inline TessOclGrid RecordOf(const tesseract::GridBase& grid) {
  return {grid.gridsize(), grid.bleft().x(), grid.bleft().y(), grid.gridwidth(), grid.gridheight()};
}

// With the members that all records of a blob have.
template <typename Record>
Record RecordOf(const tesseract::BLOBNBOX& blob) {
  Record record{};
  record.box = RecordOf(blob.bounding_box());
  record.left_rule = static_cast<int16_t>(blob.left_rule());
  record.right_rule = static_cast<int16_t>(blob.right_rule());
  record.flags = (blob.leader_on_left() ? TESSOCL_LEADER_ON_LEFT : 0) |
                 (blob.leader_on_right() ? TESSOCL_LEADER_ON_RIGHT : 0);
  return record;
}

inline std::vector<tesseract::BLOBNBOX*> BlobsIn(tesseract::BlobGrid& grid) {
  std::vector<tesseract::BLOBNBOX*> blobs;
  tesseract::BlobGridSearch search(&grid);
  search.StartFullSearch();
  while (tesseract::BLOBNBOX* const blob = search.NextFullSearch()) {
    blobs.push_back(blob);
  }
  return blobs;
}

inline void AddBoxes(tesseract::BLOBNBOX_IT list, std::vector<TessOclBox>& boxes) {
  for (list.mark_cycle_pt(); !list.cycled_list(); list.forward()) {
    boxes.push_back(RecordOf(list.data()->bounding_box()));
  }
}

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_BLOB_ARRAYS_H_
