// SPDX-License-Identifier: Apache-2.0
//
// Closes and opens a binary image by a square, as Leptonica's brick morphology does, on a copy that
// has a white margin. The searches for ruled lines and for pictures use it on the CPU. Each pass
// doubles the length covered, so the time grows only with the logarithm of the square's side.

#ifndef TESSOCL_LAYOUT_BITMAP_H_
#define TESSOCL_LAYOUT_BITMAP_H_

#include <vector>

#include "layout/binary_page.h"

namespace tessocl::shapes {

class Bitmap : public Extent {
 public:
  // The margin is as wide as any brick. The rows lie one after the other, so the
  // right margin of one is the left margin of the next.
  Bitmap(const BinaryPage& page, int margin);

  uint32_t* Row(int row) { return words_.data() + first_ + row * static_cast<ptrdiff_t>(stride_); }
  const uint32_t* Row(int row) const { return const_cast<Bitmap*>(this)->Row(row); }

  // By a square, with white all around the image: pixCloseSafeBrick and pixOpenBrick.
  void Close(int side);
  void Open(int side);
  // What pixCloseBrick loses at the image's border.
  void ClearBorderOfClosing(int side);
  void Subtract(const Bitmap& other);

 private:
  // A pixel becomes the AND of the square whose top left it is, or the OR of the square whose
  // bottom right it is. One after the other leaves the image in its place.
  void Erode(int side);
  void Dilate(int side, int top, int bottom);
  bool IsBlank(int row) const { return shapes::IsBlank(Row(row), stride_); }

  size_t stride_;
  size_t first_;
  std::vector<uint32_t> words_;
};

}  // namespace tessocl::shapes

#endif  // TESSOCL_LAYOUT_BITMAP_H_
