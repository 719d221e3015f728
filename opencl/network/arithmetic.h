// SPDX-License-Identifier: Apache-2.0
//
// Scalar functions for the network's arithmetic, which round exactly as the kernels do. They are
// used to check the kernels, and to find out whether the running Tesseract rounds in the same way.

#ifndef TESSOCL_NETWORK_ARITHMETIC_H_
#define TESSOCL_NETWORK_ARITHMETIC_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "network/model.h"

namespace tessocl {

// a * b + c
float MultiplyAdd(bool fused, float a, float b, float c);

float Tanh(const TessOclNetwork& network, bool fused, float x);
float Logistic(const TessOclNetwork& network, bool fused, float x);

// Takes the four gates before their activations, and returns the output.
float AdvanceCell(const Model& model, const std::array<float, 4>& gates, float& cell);

float Dot(DotOrder order, const float* u, const float* v, size_t count);

// The table of oclkernels/exp.cl, and that file's function.
const std::array<int64_t, 32>& ExpPowers();
const std::array<double, 32>& ExpPowersAsDoubles();
float ImitateExp(float x);

void Softmax(float* values, size_t count, float (*exp)(float) = ImitateExp);

inline uint32_t BitsOf(float value) {
  uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

inline bool SameBits(float a, float b) {
  return BitsOf(a) == BitsOf(b);
}

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_ARITHMETIC_H_
