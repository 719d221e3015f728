// SPDX-License-Identifier: Apache-2.0
//
// A pixel depends on the one to its left, so a vector holds the channels of one pixel. The
// compiler's own vector types serve, since Highway 1.0 has none for x86's baseline.

#include "decoding/png_filters.h"

#include <cstring>
#include <utility>

#include "decoding/rows.h"
#include "runtime/errors.h"

namespace tessocl::decoding {
namespace {

enum Filter { kNone, kSub, kUp, kAverage, kPaeth };

using Pixel = int16_t __attribute__((vector_size(16)));
using PixelBytes = uint8_t __attribute__((vector_size(8)));
using Run = uint8_t __attribute__((vector_size(16)));

template <typename Vector>
Vector Load(const uint8_t* bytes) {
  Vector vector;
  std::memcpy(&vector, bytes, sizeof vector);
  return vector;
}

Pixel LoadPixel(const uint8_t* bytes) {
  return __builtin_convertvector(Load<PixelBytes>(bytes), Pixel);
}

Pixel Greater(Pixel a, Pixel b) {
  return a > b ? a : b;
}

Pixel Size(Pixel value) {
  return Greater(value, -value);
}

// The neighbour that is nearest to left + above - corner; of equals, the first in that order.
Pixel Nearest(Pixel left, Pixel above, Pixel corner) {
  const Pixel to_left = Size(above - corner);
  const Pixel to_above = Size(left - corner);
  const Pixel to_corner = Size(left + (above - corner - corner));
  const Pixel nearer = to_above > to_corner ? to_corner : to_above;
  return to_left > nearer ? (to_above > to_corner ? corner : above) : left;
}

template <Filter kFilter>
void Undo(const uint8_t* residues, const uint8_t* above, size_t bytes, size_t step, uint8_t* row) {
  constexpr size_t kStretch = 48;  // Whole pixels of any size.
  Pixel left{};
  Pixel corner{};
  for (size_t x = 0; x < bytes;) {
    // Blank paper: Paeth's filter copies the row above, for as long as the two are equal.
    if (kFilter == kPaeth && x > 0 && x + kStretch <= bytes) {
      uint64_t any = 0;
      for (size_t i = 0; i < kStretch; i += sizeof any) {
        any |= Load<uint64_t>(residues + x + i);
      }
      if (any == 0 && std::memcmp(row + x - step, above + x - step, step) == 0) {
        std::memcpy(row + x, above + x, kStretch);
        x += kStretch;
        left = corner = LoadPixel(above + x - step);
        continue;
      }
    }
    for (const size_t end = x + kStretch < bytes ? x + kStretch : bytes; x < end; x += step) {
      const Pixel up = LoadPixel(above + x);
      const Pixel guess = kFilter == kSub       ? left
                          : kFilter == kAverage ? (left + up) >> 1
                                                : Nearest(left, up, corner);
      left = (guess + LoadPixel(residues + x)) & 0xff;
      corner = up;
      const auto narrow = __builtin_convertvector(left, PixelBytes);
      std::memcpy(row + x, &narrow, 4);
    }
  }
}

}  // namespace

Unfilter::Unfilter(size_t row_bytes, size_t pixel_bytes)
    : row_bytes_(row_bytes),
      pixel_bytes_(pixel_bytes),
      residues_(row_bytes + kRowSlack),
      above_(residues_),
      row_(residues_) {}

const uint8_t* Unfilter::Next(const uint8_t* filtered) {
  std::swap(above_, row_);
  std::memcpy(residues_.data(), filtered + 1, row_bytes_);
  const uint8_t* const residues = residues_.data();
  const uint8_t* const above = above_.data();
  uint8_t* const row = row_.data();
  switch (filtered[0]) {
    case kNone:
      std::swap(residues_, row_);
      break;
    case kSub:
      Undo<kSub>(residues, above, row_bytes_, pixel_bytes_, row);
      break;
    case kUp:
      for (size_t x = 0, end = row_bytes_; x < end; x += sizeof(Run)) {
        const Run sum = Load<Run>(residues + x) + Load<Run>(above + x);
        std::memcpy(row + x, &sum, sizeof sum);
      }
      break;
    case kAverage:
      Undo<kAverage>(residues, above, row_bytes_, pixel_bytes_, row);
      break;
    case kPaeth:
      Undo<kPaeth>(residues, above, row_bytes_, pixel_bytes_, row);
      break;
    default:
      throw Declined("a row has an unknown filter");
  }
  return row_.data();
}

}  // namespace tessocl::decoding
