// SPDX-License-Identifier: Apache-2.0
//
// A long run covers a whole block of half its length, wherever the blocks begin. Text has few such
// blocks, so one pass finds the places that need a closer look.

#include "layout/long_runs.h"

#include <array>

#include "layout/bitmap.h"

namespace tessocl::shapes {
namespace {

// Each run is marked from the blocks that it covers, up to the next one.
void MarkVertical(const Bitmap& image, int length, SparseImage& found) {
  const int block = (length + 1) / 2;
  const int rest = length - block;
  // The columns that are black for that many rows more.
  std::array<std::vector<uint32_t>, 2> reach;
  reach.fill(std::vector<uint32_t>(block + 1));
  for (int top = 0; top + block <= image.height; top += block) {
    for (int column = 0; column < image.words(); ++column) {
      uint32_t bits = image.Row(top)[column];
      for (int row = top + block - 1; row > top && bits != 0; --row) {
        bits &= image.Row(row)[column];
      }
      if (bits == 0) {
        continue;
      }
      const auto row_at = [&](int side, int rows) {
        return side == 0 ? top - rows : top + block - 1 + rows;
      };
      for (const int side : {0, 1}) {
        reach[side][0] = bits;
        for (int rows = 1; rows <= block; ++rows) {
          const int row = row_at(side, rows);
          const uint32_t so_far = reach[side][rows - 1];
          reach[side][rows] =
              so_far != 0 && row >= 0 && row < image.height ? so_far & image.Row(row)[column] : 0;
        }
      }
      uint32_t long_enough = 0;
      for (int above = 0; above <= rest; ++above) {
        long_enough |= reach[0][above] & reach[1][rest - above];
      }
      for (int rows = 0; rows < block && long_enough != 0; ++rows) {
        found.Add(column, top + rows, long_enough);
        found.Add(column, row_at(0, rows), long_enough & reach[0][rows]);
        found.Add(column, row_at(1, rows), long_enough & reach[1][rows]);
      }
    }
  }
}

void MarkHorizontal(const Bitmap& image, int length, SparseImage& found) {
  const int block = 1 << std::min(5, 31 - __builtin_clz((length + 1) / 2));
  const uint32_t lows = kAllPixels / (kAllPixels >> (32 - block));
  const uint32_t highs = lows << (block - 1);
  std::vector<Run> runs;
  for (int row = 0; row < image.height; ++row) {
    const uint32_t* const words = image.Row(row);
    for (int column = 0, count = image.words(); column < count; ++column) {
      // Adding 1 to a block clears its high bit only if the block is full.
      if ((words[column] & ~(words[column] + lows) & highs) == 0) {
        continue;
      }
      // The runs that meet this word end in words that are not full.
      int first = column;
      while (first > 0 && (words[first] & kLeftPixel) != 0 && (words[first - 1] & 1) != 0 &&
             (first == column || words[first] == kAllPixels)) {
        --first;
      }
      int last = column;
      while (last + 1 < count && (last == column || words[last] == kAllPixels)) {
        ++last;
      }
      runs.clear();
      for (int at = first; at <= last; ++at) {
        AddRuns(runs, at, row, words[at]);
      }
      for (const Run& run : runs) {
        if (run.right - run.left >= length) {
          ForEachWordOf({run.left, row, run.right, row + 1},
                        [&](int x, int y, uint32_t bits) { found.Add(x, y, bits); });
        }
      }
      column = std::max(column, last - 1);
    }
  }
}

}  // namespace

Planes FindLongRuns(const BinaryPage& page, int closing, int thickness, int length) {
  Bitmap hollow(page, std::max(closing, thickness));
  hollow.Close(closing);
  hollow.ClearBorderOfClosing(closing);
  Bitmap solid = hollow;
  solid.Open(thickness);
  hollow.Subtract(solid);
  Planes found = PlanesOf<Declined>({}, page, 2);
  MarkVertical(hollow, length, found[kVertical]);
  MarkHorizontal(hollow, length, found[kHorizontal]);
  return found;
}

}  // namespace tessocl::shapes
