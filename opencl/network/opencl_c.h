// SPDX-License-Identifier: Apache-2.0
//
// The few names of OpenCL C that the host needs in order to compile a kernel's functions as C++.

#ifndef TESSOCL_NETWORK_OPENCL_C_H_
#define TESSOCL_NETWORK_OPENCL_C_H_

#include <cstdint>
#include <cstring>

#include "network/arithmetic.h"

// NOLINTBEGIN(readability-identifier-naming)
namespace tessocl::opencl_c {

using uint = uint32_t;
using ulong = uint64_t;

inline uint as_uint(float value) {
  return BitsOf(value);
}

inline float as_float(uint bits) {
  float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

inline ulong mul_hi(ulong a, ulong b) {
  constexpr ulong kLow = 0xffffffff;
  const ulong first = (a >> 32) * (b & kLow) + (((a & kLow) * (b & kLow)) >> 32);
  const ulong second = (a & kLow) * (b >> 32) + (first & kLow);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

inline int64_t mul_hi(int64_t a, int64_t b) {
  const auto left = static_cast<ulong>(a);
  const auto right = static_cast<ulong>(b);
  return static_cast<int64_t>(mul_hi(left, right) - (a < 0 ? right : 0) - (b < 0 ? left : 0));
}

// That of oclkernels/common.cl.
inline float exact_divide(float dividend, float divisor) {
  return dividend / divisor;
}

}  // namespace tessocl::opencl_c
// NOLINTEND(readability-identifier-naming)

#endif  // TESSOCL_NETWORK_OPENCL_C_H_
