// SPDX-License-Identifier: Apache-2.0
//
// The routines in SSE4.

#include "native/routines.h"

#ifdef TESSOCL_NATIVE_X86
#define TESSOCL_TARGET HWY_SSE4
#include "native/all_routines.h"
#include "native/short_sums.h"

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {
namespace {

struct Pairs {
  static HWY_INLINE IntVector Products(IntVector without_sign, IntVector with_sign) {
    return IntVector{_mm_maddubs_epi16(without_sign.raw, with_sign.raw)};
  }
  static HWY_INLINE IntVector Widen(IntVector pairs) {
    return IntVector{_mm_madd_epi16(pairs.raw, _mm_set1_epi16(1))};
  }
  static HWY_INLINE IntVector WithSignsOf(IntVector weights, IntVector values) {
    return IntVector{_mm_sign_epi8(weights.raw, values.raw)};
  }
};

}  // namespace
}  // namespace tessocl::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace tessocl::native {

Routines Sse4Routines() {
  return HWY_NAMESPACE::RoutinesWith<HWY_NAMESPACE::ShortTile<HWY_NAMESPACE::Pairs>>();
}

}  // namespace tessocl::native
#endif
