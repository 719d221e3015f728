// SPDX-License-Identifier: Apache-2.0
//
// Scales and sharpens a text line on the CPU, by the rules of cut.h.

#ifndef TESSOCL_LINES_SCALING_H_
#define TESSOCL_LINES_SCALING_H_

#include <vector>

#include "lines/cut.h"

namespace tessocl::lines {

// Rows of grey bytes, or of colour words. Loops may run a batch past a row's end.
struct Plane {
  static constexpr int kBatch = 16;

  Plane(int own_width, int own_height, bool colour)
      : width(own_width),
        height(own_height),
        pixel(colour ? 4 : 1),
        stride((static_cast<size_t>(width) * pixel / kBatch + 4) * kBatch),
        bytes(stride * height) {}

  uint8_t* Row(size_t y) { return &bytes[y * stride]; }
  const uint8_t* Row(size_t y) const { return &bytes[y * stride]; }

  int width;
  int height;
  int pixel;  // Its bytes.
  size_t stride;
  std::vector<uint8_t> bytes;
};

Plane Scale(const Plane& source, const Cut& cut);

}  // namespace tessocl::lines

#endif  // TESSOCL_LINES_SCALING_H_
