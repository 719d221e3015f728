// SPDX-License-Identifier: Apache-2.0
//
// The inner loops of the matrix products, which compute a small block of the result, a tile, in
// registers. Floats are added in the order of Tesseract's DotProduct, and the bias last, so that
// they round in the same way.

#ifndef TESSOCL_NATIVE_TILES_H_
#define TESSOCL_NATIVE_TILES_H_

#include "native/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {

#define TESSOCL_EACH_SUM(row, vector, vectors) \
  TESSOCL_EACH(row, kHeight) TESSOCL_EACH(vector, vectors)

// The inner loop of all products. It takes `count` lines of a panel, and for each a word of every
// row. The words are `step` bytes apart, and the rows `stride`. Dot::Add adds the products.
template <typename Dot, typename Vector, size_t kHeight, size_t kVectors>
HWY_INLINE void AddLines(const float*& line, size_t count, const uint8_t* words, size_t step,
                         ptrdiff_t stride, Vector (&sums)[kHeight][kVectors]) {
  const hn::DFromV<Vector> tag;
  const float* const end = line + count * kVectors * kLanes;
  do {
    Vector weights[kVectors];
    TESSOCL_EACH(vector, kVectors) {
      weights[vector] = hn::BitCast(tag, hn::Load(kFloat, line + vector * kLanes));
    }
    TESSOCL_EACH(row, kHeight) {
      hn::TFromV<Vector> word = 0;
      std::memcpy(&word, words + static_cast<ptrdiff_t>(row) * stride, sizeof word);
      const Vector values = hn::Set(tag, word);
      TESSOCL_EACH(vector, kVectors) {
        sums[row][vector] = Dot::Add(sums[row][vector], values, weights[vector]);
      }
    }
    line += kVectors * kLanes;
    words += step;
  } while (line != end);
}

template <bool kFused>
struct FloatDot {
  static HWY_INLINE FloatVector Add(FloatVector sums, FloatVector values, FloatVector weights) {
    return MultiplyAdd<kFused>(weights, values, sums);
  }
};

template <size_t kHeight, size_t kWidth>
struct TileOf {
  static constexpr size_t kVectors = kWidth / kLanes;
  using Sums = FloatVector[kHeight][kVectors];

  template <bool kFused>
  static HWY_INLINE void AddProducts(const Tile& tile, const Segment& segment, const float*& line,
                                     Sums& sums) {
    AddLines<FloatDot<kFused>>(line, segment.count,
                               reinterpret_cast<const uint8_t*>(tile.left + segment.first),
                               sizeof(float) * segment.stride, 4 * tile.left_stride, sums);
  }

  static HWY_NOINLINE void Run(const Tile& tile, const std::vector<Segment>& segments) {
    Sums stack[kStackDepth + 1];
    Sums* top = stack;
    Sums sums;
    TESSOCL_EACH_SUM(row, vector, kVectors) {
      sums[row][vector] = hn::Zero(kFloat);
    }
    const float* line = tile.panel;
    for (const Segment& segment : segments) {
      if (segment.count != 0) {
        segment.fused ? AddProducts<true>(tile, segment, line, sums)
                      : AddProducts<false>(tile, segment, line, sums);
      }
      for (uint32_t pops = segment.pops; pops > 0; --pops) {
        --top;
        TESSOCL_EACH_SUM(row, vector, kVectors) {
          sums[row][vector] = hn::Add(sums[row][vector], (*top)[row][vector]);
        }
      }
      if (segment.push) {
        TESSOCL_EACH_SUM(row, vector, kVectors) {
          (*top)[row][vector] = sums[row][vector];
          sums[row][vector] = hn::Zero(kFloat);
        }
        ++top;
      }
    }
    const float* const biases = tile.biases;
    float* const results = tile.results;
    const ptrdiff_t stride = tile.results_stride;
    TESSOCL_EACH_SUM(row, vector, kVectors) {
      const FloatVector sum = sums[row][vector];
      hn::Store(biases != nullptr ? hn::Add(sum, hn::Load(kFloat, biases + vector * kLanes)) : sum,
                kFloat, results + row * stride + vector * kLanes);
    }
  }
};

// For training, whose matrices may have any shape. A tall tile is as wide as the registers allow.
inline TileShape ChooseTile(size_t rows, size_t columns) {
  const bool tall = rows >= kTileHeight;
  if constexpr (kLanes == kUnits) {
    if (tall && columns % 64 == 0) {
      return {kTileHeight, 64, TileOf<kTileHeight, 64>::Run};
    }
    if (tall && columns % 48 == 0) {
      return {kTileHeight, 48, TileOf<kTileHeight, 48>::Run};
    }
  }
  if (tall) {
    return {kTileHeight, 16, TileOf<kTileHeight, 16>::Run};
  }
  if (columns % 64 == 0) {
    return {1, 64, TileOf<1, 64>::Run};
  }
  return columns % 48 == 0 ? TileShape{1, 48, TileOf<1, 48>::Run}
                           : TileShape{1, 16, TileOf<1, 16>::Run};
}

}  // namespace tessocl::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TESSOCL_NATIVE_TILES_H_
