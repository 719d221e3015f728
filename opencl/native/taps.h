// SPDX-License-Identifier: Apache-2.0
//
// Prepares the inputs of the 3 by 3 convolution, its taps, for a few time steps of a line. A tap
// within the line is the network's input for that pixel's grey. One outside it is the noise with
// which Tesseract pads the line.

#ifndef TESSOCL_NATIVE_TAPS_H_
#define TESSOCL_NATIVE_TAPS_H_

#include <vector>

#include "native/routines.h"

namespace tessocl::native {

class Taps {
 public:
  explicit Taps(const Model& model);

  // For up to kRows steps from `first` on: the windows of each pooled position, column by column
  // and from the top. They last until the next call.
  const Window* Cut(const NetworkLine& line, size_t first, size_t steps);

 private:
  void ReadLevels(const NetworkLine& line, size_t right);
  Window AtEdge(const NetworkLine& line, size_t x, size_t y, float* taps) const;

  const Model& model_;
  size_t height_;
  size_t pool_x_;
  size_t pool_y_;
  size_t rows_;
  size_t stride_;
  size_t left_ = 0;  // The line's pixel at which the rows of levels_ start.
  std::vector<float> levels_;
  std::vector<float> edges_;
  std::vector<Window> windows_;
};

}  // namespace tessocl::native

#endif  // TESSOCL_NATIVE_TAPS_H_
