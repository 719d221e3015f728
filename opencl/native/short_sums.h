// SPDX-License-Identifier: Apache-2.0
//
// The matrix product of integer models, for x86 processors that have no instruction for a dot
// product of bytes. One instruction multiplies unsigned bytes by signed ones and adds neighbours,
// and a second adds that to sums of 16 bits.
//
// The weights are the unsigned side, with 128 added. A sum starts at minus 128 times its values,
// which undoes that, and may wrap around in between. A network's values are mostly small, so the
// true sums over a stretch of 16 inputs nearly always fit. Where that is not certain, the stretch
// is summed in 32 bits, which is slower.

#ifndef TESSOCL_NATIVE_SHORT_SUMS_H_
#define TESSOCL_NATIVE_SHORT_SUMS_H_

#include <algorithm>

#include "native/products.h"

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {

// Word r of the result joins the four words of rows[r].
template <typename Join>
HWY_INLINE __m128i JoinWords(const __m128i (&rows)[4], const Join& join) {
  const __m128i front =
      join(_mm_unpacklo_epi32(rows[0], rows[1]), _mm_unpackhi_epi32(rows[0], rows[1]));
  const __m128i back =
      join(_mm_unpacklo_epi32(rows[2], rows[3]), _mm_unpackhi_epi32(rows[2], rows[3]));
  return join(_mm_unpacklo_epi64(front, back), _mm_unpackhi_epi64(front, back));
}

inline void Survey(const Rows& rows, size_t words, Stretch* stretches) {
  static_assert(kStretchWords == 4 && kRows % 4 == 0);
  const size_t stride = rows.stride;
  const size_t count = rows.count;
  const uint8_t* inputs = rows.values;
  for (Stretch* stretch = stretches; stretch != stretches + words / 4; ++stretch, inputs += 16) {
    __m128i greatest = _mm_setzero_si128();
    for (size_t first = 0; first < count; first += 4) {
      __m128i pairs[4];
      __m128i squares[4];
      TESSOCL_EACH(row, 4) {
        const __m128i values =
            _mm_loadu_si128(reinterpret_cast<const __m128i*>(inputs + (first + row) * stride));
        pairs[row] = _mm_maddubs_epi16(_mm_set1_epi8(1), values);
        // 255 times a greater pair would saturate.
        squares[row] = _mm_or_si128(_mm_cmpgt_epi16(_mm_abs_epi16(pairs[row]), _mm_set1_epi16(128)),
                                    _mm_maddubs_epi16(_mm_abs_epi8(values), _mm_abs_epi8(values)));
      }
      const __m128i sums =
          JoinWords(pairs, [](__m128i a, __m128i b) { return _mm_add_epi16(a, b); });
      _mm_storeu_si128(reinterpret_cast<__m128i*>(&stretch->starts[first]),
                       _mm_mullo_epi16(sums, _mm_set1_epi16(-128)));
      greatest = _mm_max_epu16(
          greatest, JoinWords(squares, [](__m128i a, __m128i b) { return _mm_adds_epu16(a, b); }));
    }
    stretch->size =
        ~_mm_cvtsi128_si32(_mm_minpos_epu16(_mm_xor_si128(greatest, _mm_set1_epi8(-1))));
  }
}

// `Pairs` has the target's three instructions that Highway lacks.
template <typename Pairs>
struct ShortTile {
  static constexpr size_t kFullHeight = kRows;
  static constexpr uint8_t kByteOffset = 0;
  static constexpr size_t kWordsTogether = 1;
  static constexpr auto kSurvey = Survey;

  using Weights = IntVector[kStretchWords][kTileVectors];
  using Sums = IntVector[kTileVectors];

  static HWY_INLINE IntVector Everywhere(const void* word) {
    int32_t value = 0;
    std::memcpy(&value, word, sizeof value);
    return hn::Set(kInt, value);
  }

  static HWY_INLINE void AddShort(const Weights& weights, const uint8_t* inputs,
                                  const uint32_t& start, Sums& sums) {
    constexpr hn::ScalableTag<int16_t> kShort;
    Sums shorts;
    // NOLINTNEXTLINE(modernize-loop-convert): it must be unrolled.
    TESSOCL_EACH(vector, kTileVectors) {
      shorts[vector] = Everywhere(&start);
    }
    TESSOCL_EACH(word, kStretchWords) {
      const IntVector values = Everywhere(inputs + 4 * word);
      TESSOCL_EACH(vector, kTileVectors) {
        const IntVector pairs = Pairs::Products(weights[word][vector], values);
        shorts[vector] = hn::BitCast(
            kInt, hn::Add(hn::BitCast(kShort, shorts[vector]), hn::BitCast(kShort, pairs)));
        // Without this, GCC reorders the sums and runs out of registers.
        asm("" : "+v"(shorts[vector].raw));
      }
    }
    TESSOCL_EACH(vector, kTileVectors) {
      sums[vector] = hn::Add(sums[vector], Pairs::Widen(shorts[vector]));
    }
  }

  // The weights take the values' signs, so that no pair of products overflows 16 bits.
  static HWY_INLINE void AddWide(const Weights& weights, const uint8_t* inputs, Sums& sums) {
    constexpr hn::ScalableTag<int8_t> kByte;
    Sums added;
    TESSOCL_EACH(vector, kTileVectors) {
      IntVector sum = sums[vector];
      TESSOCL_EACH(word, kStretchWords) {
        const IntVector values = Everywhere(inputs + 4 * word);
        const IntVector sizes = hn::BitCast(kInt, hn::Abs(hn::BitCast(kByte, values)));
        sum = hn::Add(sum, Pairs::Widen(Pairs::Products(
                               sizes, Pairs::WithSignsOf(weights[word][vector], values))));
      }
      added[vector] = sum;
    }
    TESSOCL_EACH(vector, kTileVectors) {
      sums[vector] = added[vector];
    }
  }

  // A stretch's weights stay in registers while the rows pass.
  template <size_t kHeight>
  static HWY_NOINLINE void Run(const TilePlace& given) {
    const TilePlace place = given;  // No store can change a copy.
    IntSums<kHeight> sums;
    StartWithBiases(place, sums);
    const size_t count = place.matrix.words / kStretchWords;
    const size_t stride = place.rows.stride;
    const size_t rows = std::min(kHeight, place.rows.count);
    const uint16_t* limit = &place.matrix.limits[place.panel_number * count];
    const Stretch* stretch = place.rows.stretches;
    const float* line = place.panel + 2 * kPanel;
    const uint8_t* inputs = place.inputs();
    for (const Stretch* const end = stretch + count; stretch != end; ++stretch) {
      const bool fits = stretch->size <= *limit++;
      Weights weights;
      TESSOCL_EACH(i, kStretchWords * kTileVectors) {
        weights[i / kTileVectors][i % kTileVectors] =
            hn::BitCast(kInt, hn::Load(kFloat, line + i * kLanes));
      }
      if (HWY_LIKELY(fits)) {
        _Pragma("GCC unroll 2") for (size_t row = 0; row < rows; ++row) {
          AddShort(weights, inputs + row * stride, stretch->starts[row], sums[row]);
        }
      } else {
        TESSOCL_EACH(i, kStretchWords * kTileVectors) {
          IntVector& own = weights[i / kTileVectors][i % kTileVectors];
          own = hn::Xor(own, hn::Set(kInt, static_cast<int32_t>(0x80808080)));
        }
        _Pragma("GCC unroll 1") for (size_t row = 0; row < rows; ++row) {
          AddWide(weights, inputs + row * stride, sums[row]);
        }
      }
      line += kStretchWords * kPanel;
      inputs += 4 * kStretchWords;
    }
    _Pragma("GCC unroll 1") for (size_t row = 0; row < rows; ++row) {
      StoreScaled(place, row, sums[row]);
    }
  }
};

}  // namespace tessocl::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TESSOCL_NATIVE_SHORT_SUMS_H_
