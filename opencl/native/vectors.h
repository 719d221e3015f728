// SPDX-License-Identifier: Apache-2.0
//
// Includes Highway, the library of portable vector operations, and defines the types that all the
// vector routines use. It is set up for the one instruction set that the including file has named
// in TESSOCL_TARGET.
//
// Its own dispatch is not used: that needs its shared library, which takes milliseconds to load,
// and does not tell the processors with a dot product of bytes from the others.

#ifndef TESSOCL_NATIVE_VECTORS_H_
#define TESSOCL_NATIVE_VECTORS_H_

#define HWY_COMPILE_ONLY_STATIC
#define HWY_DISABLE_PCLMUL_AES
#define HWY_BASELINE_TARGETS (TESSOCL_TARGET | HWY_SCALAR)
#include <hwy/highway.h>

#include <cmath>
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

constexpr bool kFuses = HWY_TARGET != HWY_SSE4;

// Only a Tesseract that is held to SSE4 on a newer processor gets to the slow form.
template <bool kFused, typename Vector>
HWY_INLINE Vector MultiplyAdd(Vector a, Vector b, Vector c) {
  if constexpr (kFused && !kFuses) {
    const hn::DFromV<Vector> tag;
    float lanes[3][kLanes] = {};
    hn::StoreU(a, tag, lanes[0]);
    hn::StoreU(b, tag, lanes[1]);
    hn::StoreU(c, tag, lanes[2]);
    for (size_t i = 0; i < kLanes; ++i) {
      lanes[0][i] = std::fma(lanes[0][i], lanes[1][i], lanes[2][i]);
    }
    return hn::LoadU(tag, lanes[0]);
  }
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
