// SPDX-License-Identifier: Apache-2.0
//
// The routines in AVX2, with and without AVX-VNNI.

#include "native/routines.h"

#ifdef TESSOCL_NATIVE_X86
#define TESSOCL_TARGET HWY_AVX2
#include "native/all_routines.h"

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {
namespace {

// The weights take the values' signs, so that no pair of products overflows 16 bits.
struct PairedDot {
  static constexpr uint8_t kByteOffset = 0;
  static constexpr size_t kTileHeight = 4;

  static HWY_INLINE IntVector Add(IntVector sums, IntVector values, IntVector weights) {
    const __m256i pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(values.raw),
                                               _mm256_sign_epi8(weights.raw, values.raw));
    __m256i raw = sums.raw;
    // With an intrinsic, GCC keeps each sum twice and runs out of registers.
    asm("vpaddd %1, %0, %0" : "+x"(raw) : "x"(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1))));
    return IntVector{raw};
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
  return HWY_NAMESPACE::RoutinesWith<HWY_NAMESPACE::PairedDot>();
}

Routines AvxVnniRoutines() {
  return HWY_NAMESPACE::RoutinesWith<HWY_NAMESPACE::VnniDot>();
}

}  // namespace tessocl::native
#endif
