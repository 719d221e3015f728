// SPDX-License-Identifier: Apache-2.0
//
// The routines in AVX-512, with and without VNNI.

#include "native/routines.h"

#ifdef TESSOCL_NATIVE_X86
#define TESSOCL_TARGET HWY_AVX3
#include "native/all_routines.h"
#include "native/short_sums.h"

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {
namespace {

struct Pairs {
  static HWY_INLINE IntVector Products(IntVector without_sign, IntVector with_sign) {
    return IntVector{_mm512_maddubs_epi16(without_sign.raw, with_sign.raw)};
  }
  static HWY_INLINE IntVector Widen(IntVector pairs) {
    return IntVector{_mm512_madd_epi16(pairs.raw, _mm512_set1_epi16(1))};
  }
  static HWY_INLINE IntVector WithSignsOf(IntVector weights, IntVector values) {
    return IntVector{_mm512_mask_sub_epi8(weights.raw, _mm512_movepi8_mask(values.raw),
                                          _mm512_setzero_si512(), weights.raw)};
  }
};

// It takes unsigned values. The intrinsic would need all that calls it compiled once more.
struct VnniDot {
  static constexpr uint8_t kByteOffset = 128;
  static constexpr size_t kTileHeight = 6;

  static HWY_INLINE IntVector Add(IntVector sums, IntVector values, IntVector weights) {
    __m512i raw = sums.raw;
    asm("vpdpbusd %2, %1, %0" : "+v"(raw) : "v"(values.raw), "v"(weights.raw));
    return IntVector{raw};
  }
};

}  // namespace
}  // namespace tessocl::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace tessocl::native {

Routines Avx512Routines() {
  return HWY_NAMESPACE::RoutinesWith<HWY_NAMESPACE::ShortTile<HWY_NAMESPACE::Pairs>>();
}

Routines Avx512VnniRoutines() {
  return HWY_NAMESPACE::RoutinesWith<HWY_NAMESPACE::ByteTile<HWY_NAMESPACE::VnniDot>>();
}

}  // namespace tessocl::native
#endif
