// SPDX-License-Identifier: Apache-2.0
//
// Vector code for the network's 3 by 3 convolution and its max-pool. Each lane of a vector computes
// one feature.

#ifndef TESSOCL_NATIVE_CONVOLUTION_H_
#define TESSOCL_NATIVE_CONVOLUTION_H_

#include "native/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {

// Stock's DotProduct of nine inputs. Eight lanes get one product each, and so fuse nothing.
template <bool kOneFusedSum>
HWY_INLINE FloatVector SumOfTaps(const FloatVector* weights, const DotRule& rule, Window window) {
  FloatVector taps[9];
  TESSOCL_EACH(tap, 9) {
    taps[tap] = hn::Set(kFloat, window.taps[tap % 3 * window.stride + tap / 3]);
  }
  FloatVector sum = hn::Mul(weights[0], taps[0]);
  if (!kOneFusedSum && rule.fold == DotRule::kNeighbours) {
    FloatVector pairs[4];
    TESSOCL_EACH(i, 4) {
      pairs[i] = rule.lanes == 4
                     ? hn::Add(hn::Mul(weights[i], taps[i]), hn::Mul(weights[i + 4], taps[i + 4]))
                     : hn::Add(hn::Mul(weights[2 * i], taps[2 * i]),
                               hn::Mul(weights[2 * i + 1], taps[2 * i + 1]));
    }
    sum = hn::Add(hn::Add(pairs[0], pairs[1]), hn::Add(pairs[2], pairs[3]));
  } else {
    TESSOCL_EACH(i, 7) {
      sum = MultiplyAdd<kOneFusedSum>(weights[i + 1], taps[i + 1], sum);
    }
  }
  return kOneFusedSum || rule.fused_tail ? MultiplyAdd<true>(weights[8], taps[8], sum)
                                         : MultiplyAdd<false>(weights[8], taps[8], sum);
}

template <bool kOneFusedSum>
void ConvolveLanes(const Filters& filters, size_t lane, DotRule rule, const Window* windows,
                   size_t pool, size_t count, Floats* sums) {
  FloatVector weights[11];
  TESSOCL_EACH(i, 11) {
    weights[i] = hn::Load(kFloat, &filters[i][lane]);
  }
  for (size_t position = 0; position < count; ++position) {
    FloatVector best = hn::Set(kFloat, hwy::LowestValue<float>());
    for (size_t i = 0; i < pool; ++i) {
      const FloatVector sum = SumOfTaps<kOneFusedSum>(weights, rule, *windows++);
      best = hn::Max(best, hn::Mul(hn::Add(sum, weights[9]), weights[10]));
    }
    hn::Store(best, kFloat, &sums[position][lane]);
  }
}

inline void Convolve(const Filters& filters, const DotRule& rule, const Window* windows,
                     size_t pool, size_t count, Floats* sums) {
  // With sixteen lanes, all nine products are the tail.
  const auto convolve =
      rule.fused_tail && rule.lanes != 8 ? ConvolveLanes<true> : ConvolveLanes<false>;
  for (size_t lane = 0; lane < kUnits; lane += kLanes) {
    convolve(filters, lane, rule, windows, pool, count, sums);
  }
}

}  // namespace tessocl::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TESSOCL_NATIVE_CONVOLUTION_H_
