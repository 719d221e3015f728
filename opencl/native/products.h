// SPDX-License-Identifier: Apache-2.0
//
// Vector code that multiplies rows of values by a layer's matrix of weights. Each lane of a vector
// is one output. The sums of a few rows and a few vectors of outputs, a tile, stay in registers
// while the weights for those outputs, a panel, are read through.

#ifndef TESSOCL_NATIVE_PRODUCTS_H_
#define TESSOCL_NATIVE_PRODUCTS_H_

#include "native/tiles.h"

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {

// AVX2 and SSE4 have 16 registers, the others 32.
constexpr size_t kTileVectors = HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4 ? 2 : 4;
constexpr size_t kPanel = kTileVectors * kLanes;

// Where a tile reads and writes.
struct TilePlace {
  const Matrix& matrix;
  size_t panel_number;
  const float* panel;
  const Rows& rows;
  size_t first_row;
  float* results;
  size_t results_stride;

  const uint8_t* inputs() const { return rows.values + first_row * rows.stride; }
};

template <size_t kHeight>
using IntSums = IntVector[kHeight][kTileVectors];

template <size_t kHeight>
HWY_INLINE void StartWithBiases(const TilePlace& place, IntSums<kHeight>& sums) {
  TESSOCL_EACH_SUM(row, vector, kTileVectors) {
    sums[row][vector] = hn::BitCast(kInt, hn::Load(kFloat, place.panel + vector * kLanes));
  }
}

// IntSimdMatrix::MatrixDotVector. The sums are exact, so their order is free.
HWY_INLINE void StoreScaled(const TilePlace& place, size_t row,
                            const IntVector (&sums)[kTileVectors]) {
  TESSOCL_EACH(vector, kTileVectors) {
    const FloatVector scales = hn::Load(kFloat, place.panel + kPanel + vector * kLanes);
    hn::Store(hn::Mul(hn::ConvertTo(kFloat, sums[vector]), scales), kFloat,
              place.results + row * place.results_stride + vector * kLanes);
  }
}

// Dot::Add adds the products of each lane's four weights with the same four values.
template <typename Dot>
struct ByteTile {
  static constexpr size_t kFullHeight = Dot::kTileHeight;
  static constexpr uint8_t kByteOffset = Dot::kByteOffset;
  static constexpr size_t kWordsTogether = 1;
  static constexpr std::nullptr_t kSurvey = nullptr;

  template <size_t kHeight>
  static HWY_NOINLINE void Run(const TilePlace& given) {
    const TilePlace place = given;  // No store can change a copy.
    IntSums<kHeight> sums;
    StartWithBiases(place, sums);
    const float* line = place.panel + 2 * kPanel;
    AddLines<Dot>(line, place.matrix.words, place.inputs(), 4, place.rows.stride, sums);
    TESSOCL_EACH(row, kHeight) {
      StoreScaled(place, row, sums[row]);
    }
  }
};

struct FloatTile {
  static constexpr size_t kFullHeight = kTileHeight;

  template <size_t kHeight>
  static void Run(const TilePlace& place) {
    TileOf<kHeight, kPanel>::Run(
        {reinterpret_cast<const float*>(place.inputs()),
         static_cast<ptrdiff_t>(place.rows.stride / sizeof(float)), place.panel + 2 * kPanel,
         place.panel, place.results, static_cast<ptrdiff_t>(place.results_stride)},
        place.matrix.segments);
  }
};

template <typename Tile>
void MultiplyBlock(const Matrix& matrix, size_t block, const Rows& rows, Floats* sums,
                   size_t sums_stride) {
  constexpr size_t kFull = Tile::kFullHeight;
  static_assert(kRows % kFull == 0);
  for (size_t output = 0; output < kBlock; output += kPanel) {
    const float* const panel =
        Flat(matrix.panels.data()) + (block * kBlock + output) * (2 + matrix.words);
    for (size_t row = 0; row < rows.count; row += kFull) {
      const size_t left = rows.count - row;
      constexpr std::array kRuns = {&Tile::template Run<1>, &Tile::template Run<kFull / 2>,
                                    &Tile::template Run<kFull>};
      const auto run = kRuns[left > kFull / 2 ? 2 : left > 1 ? 1 : 0];
      run({matrix, (block * kBlock + output) / kPanel, panel, rows, row,
           Flat(sums + row * sums_stride) + output, sums_stride * kUnits});
    }
  }
}

}  // namespace tessocl::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TESSOCL_NATIVE_PRODUCTS_H_
