// SPDX-License-Identifier: Apache-2.0
//
// The routines in AVX2, with and without AVX-VNNI.

#include "native/routines.h"

#ifdef TESSOCL_NATIVE_X86
#define TESSOCL_TARGET HWY_AVX2
#include "native/all_routines.h"
#include "native/short_sums.h"

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {
namespace {

struct Pairs {
  static HWY_INLINE IntVector Products(IntVector without_sign, IntVector with_sign) {
    return IntVector{_mm256_maddubs_epi16(without_sign.raw, with_sign.raw)};
  }
  static HWY_INLINE IntVector Widen(IntVector pairs) {
    return IntVector{_mm256_madd_epi16(pairs.raw, _mm256_set1_epi16(1))};
  }
  static HWY_INLINE IntVector WithSignsOf(IntVector weights, IntVector values) {
    return IntVector{_mm256_sign_epi8(weights.raw, values.raw)};
  }
};

// It takes unsigned values. The intrinsic would need all that calls it compiled once more.
struct VnniDot {
  static constexpr uint8_t kByteOffset = 128;
  static constexpr size_t kTileHeight = 6;

  static HWY_INLINE IntVector Add(IntVector sums, IntVector values, IntVector weights) {
    __m256i raw = sums.raw;
    asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(raw) : "x"(values.raw), "x"(weights.raw));
    return IntVector{raw};
  }
};

}  // namespace
}  // namespace tessocl::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace tessocl::native {

Routines Avx2Routines() {
  return HWY_NAMESPACE::RoutinesWith<HWY_NAMESPACE::ShortTile<HWY_NAMESPACE::Pairs>>();
}

Routines AvxVnniRoutines() {
  return HWY_NAMESPACE::RoutinesWith<HWY_NAMESPACE::ByteTile<HWY_NAMESPACE::VnniDot>>();
}

}  // namespace tessocl::native
#endif
