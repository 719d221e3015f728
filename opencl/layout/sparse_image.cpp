// SPDX-License-Identifier: Apache-2.0

#include "layout/sparse_image.h"

#include <array>

namespace tessocl::shapes {

std::vector<Entry> EntriesOf(const Planes& planes) {
  std::vector<Entry> entries;
  for (int plane = 0; plane < static_cast<int>(planes.size()); ++plane) {
    planes[plane].ForEach([&](int column, int row, uint32_t bits) {
      entries.push_back({static_cast<uint32_t>(row << 16 | plane << 12 | column), bits});
    });
  }
  return entries;
}

SparseImage Sparse(const BinaryPage& dense) {
  SparseImage image(dense);
  ForEachWordOf(dense.box(), [&](int column, int row, uint32_t bits) {
    image.Add(column, row, dense.Row(row)[column] & bits);
  });
  return image;
}

SparseImage Dilated(const SparseImage& image, int radius) {
  SparseImage grown{Extent(image)};
  image.ForEach([&](int column, int row, uint32_t bits) {
    uint64_t wide = uint64_t{bits} << 16;
    for (int step = 0; step < radius; ++step) {
      wide |= wide << 1 | wide >> 1;
    }
    const std::array<uint64_t, 3> three = {wide >> 48, wide >> 16, wide << 16};
    for (int y = row - radius; y <= row + radius; ++y) {
      for (int x = column - 1; x <= column + 1; ++x) {
        if (grown.Holds(x, y)) {
          grown.Add(x, y,
                    static_cast<uint32_t>(three[x - column + 1]) & PixelsWithin(x, 0, image.width));
        }
      }
    }
  });
  return grown;
}

}  // namespace tessocl::shapes
