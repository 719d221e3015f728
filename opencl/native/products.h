// SPDX-License-Identifier: Apache-2.0
//
// Rows of values times a matrix. A lane is one output, and a tile of rows by vectors stays in
// registers while a panel's weights pass.

#ifndef TESSOCL_NATIVE_PRODUCTS_H_
#define TESSOCL_NATIVE_PRODUCTS_H_

#include "native/tiles.h"

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {

// AVX2 has 16 registers, the others 32.
constexpr size_t kTileVectors = HWY_TARGET == HWY_AVX2 ? 2 : 4;
constexpr size_t kPanel = kTileVectors * kLanes;

#define TESSOCL_EACH_SUM(row, vector) TESSOCL_EACH(row, kHeight) TESSOCL_EACH(vector, kTileVectors)

// Dot::Add adds the products of each lane's four weights with the same four values.
template <typename Dot>
struct ByteTile {
  static constexpr size_t kFullHeight = Dot::kTileHeight;

  // IntSimdMatrix::MatrixDotVector. The sums are exact, so their order is free.
  template <size_t kHeight>
  static HWY_NOINLINE void Run(const Matrix& matrix, const float* panel, const uint8_t* inputs,
                               size_t stride, float* results, size_t results_stride) {
    IntVector sums[kHeight][kTileVectors];
    TESSOCL_EACH_SUM(row, vector) {
      sums[row][vector] = hn::BitCast(kInt, hn::Load(kFloat, panel + vector * kLanes));
    }
    const float* line = panel + 2 * kPanel;
    const uint8_t* const end = inputs + 4 * matrix.words;
    do {
      IntVector weights[kTileVectors];
      TESSOCL_EACH(vector, kTileVectors) {
        weights[vector] = hn::BitCast(kInt, hn::Load(kFloat, line + vector * kLanes));
      }
      TESSOCL_EACH(row, kHeight) {
        int32_t four = 0;
        std::memcpy(&four, inputs + row * stride, sizeof four);
        const IntVector values = hn::Set(kInt, four);
        TESSOCL_EACH(vector, kTileVectors) {
          sums[row][vector] = Dot::Add(sums[row][vector], values, weights[vector]);
        }
      }
      line += kPanel;
      inputs += 4;
    } while (inputs != end);
    TESSOCL_EACH_SUM(row, vector) {
      hn::Store(hn::Mul(hn::ConvertTo(kFloat, sums[row][vector]),
                        hn::Load(kFloat, panel + kPanel + vector * kLanes)),
                kFloat, results + row * results_stride + vector * kLanes);
    }
  }
};

#undef TESSOCL_EACH_SUM

struct FloatTile {
  static constexpr size_t kFullHeight = kTileHeight;

  template <size_t kHeight>
  static void Run(const Matrix& matrix, const float* panel, const uint8_t* inputs, size_t stride,
                  float* results, size_t results_stride) {
    TileOf<kHeight, kPanel>::Run(
        {reinterpret_cast<const float*>(inputs), static_cast<ptrdiff_t>(stride / sizeof(float)),
         panel + 2 * kPanel, panel, results, static_cast<ptrdiff_t>(results_stride)},
        matrix.segments);
  }
};

template <typename Tile>
void MultiplyBlock(const Matrix& matrix, size_t block, const uint8_t* inputs, size_t stride,
                   size_t rows, Floats* sums, size_t sums_stride) {
  constexpr size_t kFull = Tile::kFullHeight;
  static_assert(kRows % kFull == 0);
  for (size_t output = 0; output < kBlock; output += kPanel) {
    const float* const panel =
        Flat(matrix.panels.data()) + (block * kBlock + output) * (2 + matrix.words);
    for (size_t row = 0; row < rows; row += kFull) {
      const size_t left = rows - row;
      constexpr std::array kRuns = {&Tile::template Run<1>, &Tile::template Run<kFull / 2>,
                                    &Tile::template Run<kFull>};
      const auto run = kRuns[left > kFull / 2 ? 2 : left > 1 ? 1 : 0];
      run(matrix, panel, inputs + row * stride, stride, Flat(sums + row * sums_stride) + output,
          sums_stride * kUnits);
    }
  }
}

}  // namespace tessocl::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TESSOCL_NATIVE_PRODUCTS_H_
