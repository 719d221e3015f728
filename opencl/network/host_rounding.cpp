// SPDX-License-Identifier: Apache-2.0

#include "network/host_rounding.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <vector>

#include "network/arithmetic.h"
#include "runtime/errors.h"

namespace tessocl {
namespace {

constexpr int kTrials = 512;

// Magnitudes spread over many octaves, where a fused product shows most often.
class Numbers {
 public:
  float Next() { return std::ldexp(fraction_(random_), octave_(random_)); }

  std::vector<float> Several(size_t count) {
    std::vector<float> values(count);
    std::generate(values.begin(), values.end(), [this] { return Next(); });
    return values;
  }

 private:
  std::minstd_rand random_{1};
  std::uniform_real_distribution<float> fraction_{-1, 1};
  std::uniform_int_distribution<int> octave_{-7, 4};
};

bool CellsAgree(const TessOclNetwork& network, bool fused) {
  const TessOclArithmetic& host = network.arithmetic;
  Numbers numbers;
  for (int trial = 0; trial < kTrials; ++trial) {
    const float state = numbers.Next();
    const float input = Tanh(network, fused, state);
    const float forget_gate = Logistic(network, fused, state);
    const float input_gate = Logistic(network, fused, numbers.Next());
    if (!SameBits(host.tanh(state), input) || !SameBits(host.logistic(state), forget_gate) ||
        !SameBits(host.cell(state, forget_gate, input, input_gate),
                  MultiplyAdd(fused, input, input_gate, state * forget_gate))) {
      return false;
    }
  }
  return true;
}

bool SumsInOrder(const TessOclArithmetic& host, DotOrder order) {
  const auto agrees = [&](const std::vector<float>& u, const std::vector<float>& v) {
    return SameBits(host.dot(u.data(), v.data(), static_cast<int>(u.size())),
                    Dot(order, u.data(), v.data(), u.size()));
  };
  Numbers numbers;
  for (size_t count = 1; count <= 100; ++count) {
    const std::vector<float> u = numbers.Several(count);
    if (!agrees(u, numbers.Several(count))) {
      return false;
    }
  }
  const std::vector<float> subnormal_roots(17, 1e-20F);
  return agrees(subnormal_roots, subnormal_roots);
}

DotOrder FindDotOrder(const TessOclArithmetic& host) {
  for (const DotRule& rule : kDotRules) {
    if (SumsInOrder(host, rule.order)) {
      return rule.order;
    }
  }
  throw Declined("Tesseract's dot product sums in an order that the kernels do not have");
}

bool SoftmaxAgrees(const TessOclArithmetic& host) {
  const auto agrees = [&](std::vector<float> theirs) {
    std::vector<float> ours = theirs;
    host.softmax(static_cast<int>(theirs.size()), theirs.data());
    Softmax(ours.data(), ours.size());
    return std::equal(ours.begin(), ours.end(), theirs.begin(), SameBits);
  };
  // The first is the one input for which glibc's result depends on whether the processor fuses. The
  // next ones it rounds the wrong way, so they tell it from any better function.
  if (!agrees({0, -0x1.f8cbb2p+5F, -0x1.200edap+4F, -0x1.9770d6p+4F, -0x1.90716cp+5F, -86, -200})) {
    return false;
  }
  Numbers numbers;
  for (size_t count = 1; count <= 60; ++count) {
    if (!agrees(numbers.Several(count))) {
      return false;
    }
  }
  return true;
}

}  // namespace

HostRounding ProbeHost(const TessOclNetwork& network) {
  const TessOclArithmetic& host = network.arithmetic;
  if (host.tanh == nullptr || host.logistic == nullptr || host.cell == nullptr ||
      host.dot == nullptr || host.softmax == nullptr || network.tanh_table == nullptr ||
      network.logistic_table == nullptr) {
    throw Declined("the network does not show its arithmetic");
  }
  const bool fused = !CellsAgree(network, false);
  if (fused && !CellsAgree(network, true)) {
    throw Declined("Tesseract was compiled to round in a way that the kernels do not have");
  }
  return {network.integer != 0 ? DotOrder::kSequential : FindDotOrder(network.arithmetic),
          !SoftmaxAgrees(network.arithmetic), fused};
}

}  // namespace tessocl
