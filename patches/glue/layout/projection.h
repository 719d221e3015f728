// SPDX-License-Identifier: Apache-2.0
//
// Has the module draw Tesseract's text line projection, an image of where the blobs lie thickest,
// in one call instead of box by box. The same call measures the gradients at each blob, which
// Tesseract asks for next.

#ifndef TESSOCL_GLUE_LAYOUT_PROJECTION_H_
#define TESSOCL_GLUE_LAYOUT_PROJECTION_H_

#include <vector>

#include "blobbox.h"

namespace tessocl::glue {

// From its start until Draw, it takes this thread's boxes, unless it leaves them to Tesseract.
class BulkProjection {
 public:
  BulkProjection();
  ~BulkProjection();
  BulkProjection(const BulkProjection&) = delete;
  BulkProjection& operator=(const BulkProjection&) = delete;

  static bool Takes(const tesseract::TBOX& cover);

  // Makes the blank image the smoothed projection. If it returns false, the image is still blank,
  // and the caller must add covers().
  bool Draw(Pix* image, int scale, int page_top, tesseract::TO_BLOCK* block);
  const std::vector<tesseract::TBOX>& covers() const { return covers_; }

  // After Draw, each of the block's blobs in turn, and then each of its small ones. Returns false
  // for any other box.
  static bool NextGradients(Pix* image, const tesseract::TBOX& box, int* top, int* bottom);

 private:
  std::vector<tesseract::TBOX> covers_;
};

// In a row of 8 bits a pixel, from `first` up to `end`, which is in the row too.
int SumOfPixels(const uint32_t* row, int first, int end);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_PROJECTION_H_
