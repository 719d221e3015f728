// SPDX-License-Identifier: Apache-2.0
//
// Speeds up two steps of Tesseract's that become very slow in a row of very many blobs, as when a
// speckled page is read as one line: joining blobs, and counting those that a wide one overlaps.

#ifndef TESSOCL_GLUE_LAYOUT_LONG_ROWS_H_
#define TESSOCL_GLUE_LAYOUT_LONG_ROWS_H_

#include <memory>

#include "blobgrid.h"

namespace tessocl::glue {

// Comes before a joined blob's outlines are appended to those of the iterator's blob. It moves the
// latter in front of them, so that nothing is left to walk through.
void HandOverOutlines(tesseract::C_BLOB_IT& whole, tesseract::BLOBNBOX* part);

// Counts the blobs of a row that a wide one overlaps, as CountOverlaps does.
class RowOverlaps {
 public:
  explicit RowOverlaps(int least_height) : least_height_(least_height) {}

  // Returns false if it leaves that to Tesseract, as it does for a row's first few.
  bool Count(const tesseract::TBOX& box, tesseract::BLOBNBOX_LIST* row, int* count);
  // The blob has left its row.
  void Forget(tesseract::BLOBNBOX* blob);

 private:
  const int least_height_;
  const tesseract::BLOBNBOX_LIST* row_ = nullptr;
  int calls_ = 0;
  std::unique_ptr<tesseract::BlobGrid> grid_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_LONG_ROWS_H_
