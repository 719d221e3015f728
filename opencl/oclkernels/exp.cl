// SPDX-License-Identifier: Apache-2.0
//
// The softmax's exponential function. It gives the bits of glibc's and musl's expf for inputs from
// -86 to 0, but computes in 64-bit integers. There is no kernel here. The module also compiles this
// file as C++, to see whether the C library in use agrees.
//
// Those libraries take a power of two from a table of 32, and multiply it by a cubic in what is
// left of the argument. `powers` holds 2^(i/32), rounded to 53 bits, with 62 bits after the point.

#ifndef __cplusplus
typedef long Fixed;
#endif

static inline float imitate_exp(global const Fixed* powers, float x) {
  const uint bits = as_uint(x);
  const int shift = (int)((bits >> 23) & 255) - 93;
  if (shift < 0) {
    return 1.0f;
  }
  // The magnitude has 57 bits after the point; its product with 32 / ln 2 has 51.
  const ulong magnitude = (ulong)((bits & 0x7fffffu) | 0x800000u) << shift;
  const ulong scaled = mul_hi(magnitude, (ulong)0x171547652b82feUL << 11);
  const ulong nearest = (scaled + ((ulong)1 << 50)) >> 51;
  const Fixed rest = (Fixed)(((nearest << 51) - scaled) << 12);
  // Each product loses one place, so the coefficients have 66, 65 and 64.
  Fixed cubic = (Fixed)(0x1c6af84b912394UL >> 6);
  cubic = mul_hi(rest, cubic) + (Fixed)0x1ebfce50fac4f3UL;
  cubic = mul_hi(rest, cubic) + (Fixed)(0x162e42ff0c52d6UL << 6);
  const Fixed power = powers[(0 - nearest) & 31];
  const float result = (float)(power + 2 * mul_hi(power, mul_hi(rest, cubic)));
  return as_float(as_uint(result) - ((uint)(62 + (nearest + 31) / 32) << 23));
}
