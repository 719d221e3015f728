// SPDX-License-Identifier: Apache-2.0
//
// A seed fill that gives the result of Leptonica's pixSeedfillBinary, but spends time only on the
// words of pixels that the fill reaches.
//
// Leptonica gives up after 40 rounds, and thin lines in a skewed scan can take more. So this fill
// must go in the same rounds. In the first half of one, black flows down and to the right as far as
// it can, and in the second half up and to the left. Within a word it flows both ways at once.

#ifndef TESSOCL_LAYOUT_SEED_FILL_H_
#define TESSOCL_LAYOUT_SEED_FILL_H_

#include <utility>

#include "layout/sparse_image.h"

namespace tessocl::shapes {

constexpr int kFillRounds = 40;

// The runs of a word's mask that hold one of `bits`, which lie within it.
constexpr uint32_t RunsWith(uint32_t bits, uint32_t mask) {
  bits |= ((mask + bits) ^ mask) & mask;
  for (int shift = 1; shift < 32; shift *= 2) {
    bits |= bits >> shift & mask;
    mask &= mask >> shift;
  }
  return bits;
}

// Calls touch(column, row, bits) for what the pixels of a word touch in the next row, at corners
// too.
template <typename Touch>
void TouchRow(int column, int row, uint32_t bits, const Touch& touch) {
  touch(column, row, bits | bits << 1 | bits >> 1);
  if ((bits & kLeftPixel) != 0) {
    touch(column - 1, row, 1);
  }
  if ((bits & 1) != 0) {
    touch(column + 1, row, kLeftPixel);
  }
}

// What is connected with the seeds, through 4 or 8 neighbours, within the pixels of
// mask(column, row). The mask may be wider than the seeds' image, and the fill then goes through
// the padding of its last words too. Leptonica stops after a round that has changed nothing else,
// so this throws Declined if that could matter.
template <int kNeighbours, typename Mask>
SparseImage SeedFill(const SparseImage& seeds, const Mask& mask) {
  SparseImage filled{Extent(seeds)};
  WordSet downwards(seeds);
  WordSet upwards(seeds);
  bool changed = false;
  bool changed_within = false;
  const auto touch = [&](int column, int row, uint32_t bits) {
    if (filled.Holds(column, row) && (bits &= ~filled.Get(column, row)) != 0) {
      const uint32_t open = mask(column, row);
      if ((bits & open) != 0) {
        bits = RunsWith(bits & open, open);
        filled.Add(column, row, bits);
        downwards.Add(column, row);
        upwards.Add(column, row);
        changed = true;
        changed_within |= (bits & PixelsWithin(column, 0, seeds.width)) != 0;
      }
    }
  };
  const auto flow = [&](int column, int row, int way) {
    const uint32_t bits = filled.Get(column, row);
    touch(column + way, row, way > 0 ? bits << 31 : bits >> 31);
    kNeighbours == 8 ? TouchRow(column, row + way, bits, touch) : touch(column, row + way, bits);
  };
  seeds.ForEach(touch);
  for (int round = 0; round < kFillRounds && std::exchange(changed, false); ++round) {
    const bool may_have_stopped = !std::exchange(changed_within, false);
    downwards.Drain<1>([&](int column, int row) { flow(column, row, 1); });
    upwards.Drain<-1>([&](int column, int row) { flow(column, row, -1); });
    Require(!may_have_stopped || !changed_within, "a seed fill has come back from the padding");
  }
  const int last = seeds.words() - 1;
  for (int row = 0; row < seeds.height; ++row) {
    filled.Remove(last, row, ~PixelsWithin(last, 0, seeds.width));
  }
  return filled;
}

}  // namespace tessocl::shapes

#endif  // TESSOCL_LAYOUT_SEED_FILL_H_
