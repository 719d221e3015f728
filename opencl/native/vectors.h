// SPDX-License-Identifier: Apache-2.0
//
// Highway, for the one target that the including file has named in TESSOCL_TARGET.
//
// Its own dispatch is not used: that needs its shared library, which takes milliseconds to load,
// and does not tell the processors with a dot product of bytes from the others.

#ifndef TESSOCL_NATIVE_VECTORS_H_
#define TESSOCL_NATIVE_VECTORS_H_

#define HWY_COMPILE_ONLY_STATIC
#define HWY_BASELINE_TARGETS (TESSOCL_TARGET | HWY_SCALAR)
#include <hwy/highway.h>

#include <cstring>

#include "native/routines.h"

// Arrays of vectors stay in registers only if their loops are unrolled.
// NOLINTBEGIN(bugprone-macro-parentheses): `index` is declared.
#define TESSOCL_EACH(index, count) \
  _Pragma("GCC unroll 16") for (size_t index = 0; index < (count); ++index)
// NOLINTEND(bugprone-macro-parentheses)

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kFloat;
constexpr hn::ScalableTag<int32_t> kInt;
using FloatVector = hn::Vec<decltype(kFloat)>;
using IntVector = hn::Vec<decltype(kInt)>;
constexpr size_t kLanes = sizeof(FloatVector) / sizeof(float);

template <bool kFused>
HWY_INLINE FloatVector MultiplyAdd(FloatVector a, FloatVector b, FloatVector c) {
  return kFused ? hn::MulAdd(a, b, c) : hn::Add(hn::Mul(a, b), c);
}

// An array of Floats as one run of numbers.
HWY_INLINE float* Flat(Floats* floats) {
  return reinterpret_cast<float*>(floats);
}
HWY_INLINE const float* Flat(const Floats* floats) {
  return reinterpret_cast<const float*>(floats);
}

}  // namespace tessocl::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TESSOCL_NATIVE_VECTORS_H_
