// SPDX-License-Identifier: Apache-2.0

#include "layout/bitmap.h"

#include <array>

namespace tessocl::shapes {
namespace {

// Words to a step. A fixed count lets the compiler use vector instructions.
constexpr size_t kBatch = 8;

// Combines each pixel of `count` words with the one that is `distance` pixels further on in memory,
// or for a dilation further back. Both round the count up to a batch.
template <bool kDilate, bool kWholeWords>
void Combine(uint32_t* words, size_t count, size_t distance) {
  const int shift = static_cast<int>(kDilate ? 32 - distance % 32 : distance % 32);
  const uint32_t* const others =
      kDilate ? words - distance / 32 - (kWholeWords ? 0 : 1) : words + distance / 32;
  const size_t end = RoundUp(count, kBatch);
  for (size_t done = 0; done < end; done += kBatch) {
    const size_t at = kDilate ? end - kBatch - done : done;
    std::array<uint32_t, kBatch> results;
#pragma GCC unroll 8
    for (size_t i = 0; i < kBatch; ++i) {
      const uint32_t* const other = others + at + i;
      const uint32_t bits = kWholeWords ? *other : *other << shift | other[1] >> (32 - shift);
      results[i] = kDilate ? (words + at)[i] | bits : (words + at)[i] & bits;
    }
    std::memcpy(words + at, results.data(), sizeof results);
  }
}

template <bool kDilate>
void CoverSquare(uint32_t* words, size_t stride, size_t rows, int side) {
  for (const size_t unit : {32 * stride, size_t{1}}) {
    for (int covered = 1; covered < side; covered *= 2) {
      const size_t distance = unit * std::min(covered, side - covered);
      (distance % 32 == 0 ? Combine<kDilate, true> : Combine<kDilate, false>)(words, rows * stride,
                                                                              distance);
    }
  }
}

}  // namespace

Bitmap::Bitmap(const BinaryPage& page, int margin)
    : Extent(page),
      stride_(DivideUp(width + margin, 32)),
      first_(margin * stride_ + kBatch),
      words_(first_ + (height + 2 * margin) * stride_ + 2 * kBatch) {
  for (int row = 0; row < height; ++row) {
    std::copy_n(page.Row(row), words(), Row(row));
    Row(row)[words() - 1] = page.Get(words() - 1, row);
  }
}

void Bitmap::Erode(int side) {
  CoverSquare<false>(Row(0), stride_, height + side - 1, side);
}

void Bitmap::Dilate(int side, int top, int bottom) {
  CoverSquare<true>(Row(top), stride_, bottom - top + side - 1, side);
}

void Bitmap::Close(int side) {
  Dilate(side, 0, height);
  Erode(side);
}

// Little of a page outlasts the erosion, so only those bands of rows are dilated.
void Bitmap::Open(int side) {
  Erode(side);
  const int gap = 2 * side + static_cast<int>(kBatch);
  for (int top = 0; top < height; ++top) {
    if (!IsBlank(top)) {
      int bottom = top + 1;
      for (int row = bottom; row < std::min(bottom + gap, height); ++row) {
        bottom = IsBlank(row) ? bottom : row + 1;
      }
      Dilate(side, top, bottom);
      top = bottom + gap - 1;
    }
  }
}

// Leptonica's brick has its origin at side / 2, and its erosion reads white outside the image.
void Bitmap::ClearBorderOfClosing(int side) {
  const int before = side / 2;
  const int after = side - 1 - before;
  for (const Box& border : {Box{0, 0, width, before}, Box{0, height - after, width, height},
                            Box{0, 0, before, height}, Box{width - after, 0, width, height}}) {
    ForEachWordOf(Clip(border),
                  [this](int column, int row, uint32_t bits) { Row(row)[column] &= ~bits; });
  }
}

void Bitmap::Subtract(const Bitmap& other) {
  for (int row = 0; row < height; ++row) {
    if (!other.IsBlank(row)) {
      std::transform(Row(row), Row(row + 1), other.Row(row), Row(row),
                     [](uint32_t own, uint32_t others) { return own & ~others; });
    }
  }
}

}  // namespace tessocl::shapes
