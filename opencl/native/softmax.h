// SPDX-License-Identifier: Apache-2.0
//
// Vector code for the softmax, with the bits of Tesseract's SoftmaxInPlace. Its exponential
// function imitates the C library's expf, as oclkernels/exp.cl does.

#ifndef TESSOCL_NATIVE_SOFTMAX_H_
#define TESSOCL_NATIVE_SOFTMAX_H_

#include "native/vectors.h"
#include "network/arithmetic.h"

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {

// The same cubic and the same powers as that file has, but in doubles.
HWY_INLINE void Exponentiate(float* values, size_t count) {
  constexpr hn::ScalableTag<double> kDouble;
  constexpr hn::ScalableTag<int64_t> kLong;
  constexpr hn::Rebind<float, decltype(kDouble)> kHalf;
  const auto factor = hn::Set(kDouble, 0x1.71547652b82fep5);  // 32 / ln 2
  // Adding it rounds to a whole number, and leaves that in the lowest bits.
  const auto rounder = hn::Set(kDouble, 0x1.8p52);
  const double* const powers = ExpPowersAsDoubles().data();
  for (size_t i = 0; i < count; i += kLanes / 2) {
    const auto x = hn::PromoteTo(kDouble, hn::Load(kHalf, values + i));
    const auto rounded = hn::MulAdd(x, factor, rounder);
    // Without fusing, the factor comes in two parts whose products are exact.
    const auto head = hn::Set(kDouble, 0x1.7154765p5);
    const auto rest = kFuses ? hn::MulSub(x, factor, hn::Sub(rounded, rounder))
                             : hn::MulAdd(x, hn::Sub(factor, head),
                                          hn::MulSub(x, head, hn::Sub(rounded, rounder)));
    const auto whole = hn::BitCast(kLong, rounded);
    const auto power = hn::GatherIndex(kDouble, powers, hn::And(whole, hn::Set(kLong, 31)));
    const auto octaves = hn::ShiftLeft<47>(hn::AndNot(hn::Set(kLong, 31), whole));
    const auto high = hn::MulAdd(rest, hn::Set(kDouble, 0x1.c6af84b912394p-20),
                                 hn::Set(kDouble, 0x1.ebfce50fac4f3p-13));
    const auto low = hn::MulAdd(rest, hn::Set(kDouble, 0x1.62e42ff0c52d6p-6), hn::Set(kDouble, 1));
    const auto result = hn::Mul(hn::MulAdd(high, hn::Mul(rest, rest), low),
                                hn::BitCast(kDouble, hn::Add(hn::BitCast(kLong, power), octaves)));
    hn::Store(hn::DemoteTo(kHalf, result), kHalf, values + i);
  }
}

inline void Softmax(Floats* sums, size_t stride, size_t rows, size_t count) {
  for (size_t row = 0; row < rows; ++row) {
    float* const values = Flat(sums + row * stride);
    FloatVector highest = hn::Load(kFloat, values);
    for (size_t i = kLanes; i < count; i += kLanes) {
      highest = hn::Max(highest, hn::Load(kFloat, values + i));
    }
    highest = hn::MaxOfLanes(kFloat, highest);
    for (size_t i = 0; i < count; i += kLanes) {
      hn::Store(hn::Max(hn::Sub(hn::Load(kFloat, values + i), highest), hn::Set(kFloat, -86)),
                kFloat, values + i);
    }
    Exponentiate(values, count);
  }
  // A row's sum must go in index order, so the rows' sums go side by side.
  float totals[kRows] = {};
  for (size_t i = 0; i < count; ++i) {
    TESSOCL_EACH(row, kRows) {
      totals[row] += Flat(sums + row * stride)[i];
    }
  }
  for (size_t row = 0; row < rows; ++row) {
    float* const values = Flat(sums + row * stride);
    for (size_t i = 0; i < count; i += kLanes) {
      hn::Store(hn::Div(hn::Load(kFloat, values + i), hn::Set(kFloat, totals[row])), kFloat,
                values + i);
    }
  }
}

}  // namespace tessocl::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TESSOCL_NATIVE_SOFTMAX_H_
