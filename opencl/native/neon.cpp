// SPDX-License-Identifier: Apache-2.0
//
// The routines in NEON, with and without its dot product.

#include "native/routines.h"

#ifdef TESSOCL_NATIVE_NEON
#define TESSOCL_TARGET HWY_NEON
#include "native/all_routines.h"

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {
namespace {

// No value and no weight is -128, so a pair of products fits 16 bits.
struct PairedDot {
  static constexpr uint8_t kByteOffset = 0;
  static constexpr size_t kTileHeight = 4;

  static HWY_INLINE IntVector Add(IntVector sums, IntVector values, IntVector weights) {
    const int8x16_t a = vreinterpretq_s8_s32(values.raw);
    const int8x16_t b = vreinterpretq_s8_s32(weights.raw);
    const int16x8_t low = vmull_s8(vget_low_s8(a), vget_low_s8(b));
    return IntVector(vpadalq_s16(sums.raw, vpaddq_s16(low, vmull_high_s8(a, b))));
  }
};

struct SignedDot {
  static constexpr uint8_t kByteOffset = 0;
  static constexpr size_t kTileHeight = 6;

  // SDOT by its number: assemblers disagree on how to allow it in code for any ARMv8. The first
  // three lines give each register's name its number.
  static HWY_INLINE IntVector Add(IntVector sums, IntVector values, IntVector weights) {
    int32x4_t raw = sums.raw;
    asm(".irp "
        "n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        ".set .Ltessocl_v\\n, \\n\n"
        ".endr\n"
        ".inst 0x4e809400 | .Ltessocl_%0 | (.Ltessocl_%1 << 5) | (.Ltessocl_%2 << 16)"
        : "+w"(raw)
        : "w"(values.raw), "w"(weights.raw));
    return IntVector(raw);
  }
};

}  // namespace
}  // namespace tessocl::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace tessocl::native {

Routines NeonRoutines() {
  return HWY_NAMESPACE::RoutinesWith<HWY_NAMESPACE::ByteTile<HWY_NAMESPACE::PairedDot>>();
}

Routines NeonDotRoutines() {
  return HWY_NAMESPACE::RoutinesWith<HWY_NAMESPACE::ByteTile<HWY_NAMESPACE::SignedDot>>();
}

}  // namespace tessocl::native
#endif
