// SPDX-License-Identifier: Apache-2.0

#include "runtime/pacer.h"

#include <algorithm>

namespace tessocl {
namespace {

// A short launch is timed too coarsely to be extrapolated further.
constexpr double kMaxGrowth = 64;

}  // namespace

void Pacer::Record(double cost, double least, double most) {
  doubted_ = least > kTargetSeconds;
  if (cost <= 0) {
    return;
  }
  const auto fitting = [cost](double seconds) {
    return cost * kTargetSeconds / std::max(seconds, kTargetSeconds / kMaxGrowth);
  };
  // A small launch that was quick says little: it did not fill the device.
  allowance_ =
      least > kTargetSeconds ? fitting(least) : std::max<double>(allowance_, fitting(most));
}

}  // namespace tessocl
