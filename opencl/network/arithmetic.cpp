// SPDX-License-Identifier: Apache-2.0

#include "network/arithmetic.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace tessocl {
namespace {

// As much of OpenCL C as exp.cl uses.
// NOLINTBEGIN(readability-identifier-naming)
namespace opencl_c {

using uint = uint32_t;
using ulong = uint64_t;
using Fixed = int64_t;

uint as_uint(float value) {
  return BitsOf(value);
}

float as_float(uint bits) {
  float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

ulong mul_hi(ulong a, ulong b) {
  constexpr ulong kLow = 0xffffffff;
  const ulong first = (a >> 32) * (b & kLow) + (((a & kLow) * (b & kLow)) >> 32);
  const ulong second = (a & kLow) * (b >> 32) + (first & kLow);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

int64_t mul_hi(int64_t a, int64_t b) {
  const auto left = static_cast<ulong>(a);
  const auto right = static_cast<ulong>(b);
  return static_cast<int64_t>(mul_hi(left, right) - (a < 0 ? right : 0) - (b < 0 ? left : 0));
}

#define global
#include "oclkernels/exp.cl"
#undef global

}  // namespace opencl_c
// NOLINTEND(readability-identifier-naming)

float Interpolate(const float* table, float x) {
  const float place = std::fabs(x) * 256;
  if (!(place < TESSOCL_ACTIVATION_TABLE_SIZE - 1)) {
    return 1;
  }
  const auto index = static_cast<int>(place);
  return table[index] + (table[index + 1] - table[index]) * (place - static_cast<float>(index));
}

}  // namespace

float Tanh(const TessOclNetwork& network, float x) {
  const float size = Interpolate(network.tanh_table, x);
  return x < 0 ? -size : size;
}

float Logistic(const TessOclNetwork& network, float x) {
  const float upper = Interpolate(network.logistic_table, x);
  return x < 0 ? 1 - upper : upper;
}

float AdvanceCell(const TessOclNetwork& network, const std::array<float, 4>& gates, float& cell) {
  const float input = Tanh(network, gates[0]) * Logistic(network, gates[1]);
  cell = std::clamp(cell * Logistic(network, gates[2]) + input, -100.0F, 100.0F);
  return Tanh(network, cell) * Logistic(network, gates[3]);
}

float Dot(DotOrder order, const float* u, const float* v, size_t count) {
  const size_t width = DotLanes(order);
  const bool fused = order == DotOrder::kSixteenFused;
  const auto add = [&](size_t i, float sum) {
    return fused ? std::fma(u[i], v[i], sum) : u[i] * v[i] + sum;
  };
  std::array<float, 16> lanes{};
  const size_t body = count / width * width;
  for (size_t i = 0; i < body; ++i) {
    lanes[i % width] = add(i, lanes[i % width]);
  }
  for (size_t half = width / 2; fused && half > 0; half /= 2) {
    for (size_t lane = 0; lane < half; ++lane) {
      lanes[lane] += lanes[lane + half];
    }
  }
  float total = lanes[0];
  for (size_t lane = 1; !fused && lane < width; ++lane) {
    total += lanes[lane];
  }
  for (size_t i = body; i < count; ++i) {
    total = add(i, total);
  }
  return total;
}

const std::array<int64_t, 32>& ExpPowers() {
  static const std::array<int64_t, 32> powers = [] {
    std::array<int64_t, 32> table{};
    for (size_t i = 0; i < table.size(); ++i) {
      table[i] = static_cast<int64_t>(std::ldexp(std::exp2(static_cast<double>(i) / 32), 62));
    }
    return table;
  }();
  return powers;
}

float ImitateExp(float x) {
  return opencl_c::imitate_exp(ExpPowers().data(), x);
}

void Softmax(float* values, size_t count, float (*exp)(float)) {
  const float highest = *std::max_element(values, values + count);
  float total = 0;
  for (size_t i = 0; i < count; ++i) {
    values[i] = exp(std::max(values[i] - highest, -86.0F));
    total += values[i];
  }
  for (size_t i = 0; i < count; ++i) {
    values[i] /= total;
  }
}

uint32_t BitsOf(float value) {
  uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

}  // namespace tessocl
