// SPDX-License-Identifier: Apache-2.0

#include "runtime/pacer.h"

#include <algorithm>

namespace tessocl {
namespace {

// A short launch is timed too coarsely to be extrapolated further.
constexpr double kMaxGrowth = 64;

}  // namespace

void Pacer::Record(double cost, double seconds) {
  if (cost <= 0) {
    return;
  }
  const double fitting = cost * kTargetSeconds / std::max(seconds, kTargetSeconds / kMaxGrowth);
  // A small launch that was quick says little: it did not fill the device.
  allowance_ = seconds > kTargetSeconds ? fitting : std::max<double>(allowance_, fitting);
}

}  // namespace tessocl
