// SPDX-License-Identifier: Apache-2.0
//
// Converts a row of bytes from a codec, while it is still in the processor's cache, to Leptonica's
// layout: 32-bit words with the first pixel in the highest bits. PackBits and PackColours read up
// to kRowSlack bytes past the row's end.

#ifndef TESSOCL_DECODING_ROWS_H_
#define TESSOCL_DECODING_ROWS_H_

#include <cstddef>
#include <cstdint>

namespace tessocl::decoding {

constexpr size_t kRowSlack = 16;

inline uint32_t BigEndian(const uint8_t* bytes) {
  return uint32_t{bytes[0]} << 24 | uint32_t{bytes[1]} << 16 | uint32_t{bytes[2]} << 8 | bytes[3];
}

// The row's `bits` are inverted if asked. Of those after them, the first `kept` stay as they are,
// and the others are 0.
inline void PackBits(const uint8_t* row, size_t bits, bool invert, uint32_t* words,
                     size_t kept = 0) {
  const uint32_t flip = invert ? ~0U : 0;
  const size_t whole = bits / 32;
#pragma GCC unroll 4
  for (size_t i = 0; i < whole; ++i) {
    words[i] = BigEndian(row + 4 * i) ^ flip;
  }
  if (const size_t rest = bits % 32; rest != 0) {
    const auto first = [](size_t count) { return static_cast<uint32_t>(~0ULL << (32 - count)); };
    words[whole] = (BigEndian(row + 4 * whole) ^ (flip & first(rest))) & first(rest + kept);
  }
}

inline void PackColours(const uint8_t* row, size_t pixels, uint8_t alpha, uint32_t* words) {
#pragma GCC unroll 4
  for (size_t i = 0; i < pixels; ++i) {
    words[i] = (BigEndian(row + 3 * i) & ~0xffU) | alpha;
  }
}

}  // namespace tessocl::decoding

#endif  // TESSOCL_DECODING_ROWS_H_
