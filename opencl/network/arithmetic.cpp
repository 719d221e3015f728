// SPDX-License-Identifier: Apache-2.0

#include "network/arithmetic.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "network/opencl_c.h"

namespace tessocl {
namespace opencl_c {

using Fixed = int64_t;
#define global
#include "oclkernels/exp.cl"
#undef global

}  // namespace opencl_c

namespace {

float Interpolate(const float* table, bool fused, float x) {
  const float place = std::fabs(x) * 256;
  if (!(place < TESSOCL_ACTIVATION_TABLE_SIZE - 1)) {
    return 1;
  }
  const auto index = static_cast<int>(place);
  return MultiplyAdd(fused, table[index + 1] - table[index], place - static_cast<float>(index),
                     table[index]);
}

// MinGW's std::fma rounds more than once. As a double the product is exact. An inexact sum gets an
// odd last bit, so that rounding it to float gives what rounding the true sum would.
float Fused(float a, float b, float c) {
  const double product = static_cast<double>(a) * b;
  double sum = product + c;
  if (!std::isfinite(sum)) {
    return static_cast<float>(sum);
  }
  const double added = sum - product;
  const double error = (product - (sum - added)) + (c - added);
  uint64_t bits = 0;
  std::memcpy(&bits, &sum, sizeof bits);
  if (error != 0) {
    bits = ((error < 0) == (sum < 0) ? bits : bits - 1) | 1;
  }
  std::memcpy(&sum, &bits, sizeof sum);
  return static_cast<float>(sum);
}

float Fold(const DotRule& rule, std::array<float, 16> lanes) {
  if (rule.fold == DotRule::kFromTheLeft) {
    return std::accumulate(lanes.begin() + 1, lanes.begin() + rule.lanes, lanes[0]);
  }
  for (size_t half = rule.lanes / 2; half > 0; half /= 2) {
    for (size_t lane = 0; lane < half; ++lane) {
      lanes[lane] = rule.fold == DotRule::kHalves ? lanes[lane] + lanes[lane + half]
                                                  : lanes[2 * lane] + lanes[2 * lane + 1];
    }
  }
  return lanes[0];
}

}  // namespace

float MultiplyAdd(bool fused, float a, float b, float c) {
  return fused ? Fused(a, b, c) : a * b + c;
}

float Tanh(const TessOclNetwork& network, bool fused, float x) {
  const float size = Interpolate(network.tanh_table, fused, x);
  return x < 0 ? -size : size;
}

float Logistic(const TessOclNetwork& network, bool fused, float x) {
  const float upper = Interpolate(network.logistic_table, fused, x);
  return x < 0 ? 1 - upper : upper;
}

float AdvanceCell(const Model& model, const std::array<float, 4>& gates, float& cell) {
  const bool fused = model.rounding().fused;
  const auto tanh = [&](float x) { return Tanh(model.network(), fused, x); };
  const auto logistic = [&](float x) { return Logistic(model.network(), fused, x); };
  cell =
      std::clamp(MultiplyAdd(fused, tanh(gates[0]), logistic(gates[1]), cell * logistic(gates[2])),
                 -100.0F, 100.0F);
  return tanh(cell) * logistic(gates[3]);
}

float Dot(DotOrder order, const float* u, const float* v, size_t count) {
  const DotRule& rule = RuleOf(order);
  std::array<float, 16> lanes{};
  size_t next = 0;
  while (next + rule.lanes <= count) {
    for (size_t lane = 0; lane < rule.lanes; ++lane, ++next) {
      lanes[lane] = MultiplyAdd(rule.fused, u[next], v[next], lanes[lane]);
    }
  }
  float total = Fold(rule, lanes);
  for (; next < count; ++next) {
    total = MultiplyAdd(rule.fused_tail, u[next], v[next], total);
  }
  return total;
}

const std::array<double, 32>& ExpPowersAsDoubles() {
  static const std::array<double, 32> powers = [] {
    std::array<double, 32> table{};
    for (size_t i = 0; i < table.size(); ++i) {
      table[i] = std::exp2(static_cast<double>(i) / 32);
    }
    return table;
  }();
  return powers;
}

const std::array<int64_t, 32>& ExpPowers() {
  static const std::array<int64_t, 32> powers = [] {
    std::array<int64_t, 32> table{};
    for (size_t i = 0; i < table.size(); ++i) {
      table[i] = static_cast<int64_t>(std::ldexp(ExpPowersAsDoubles()[i], 62));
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

}  // namespace tessocl
