// SPDX-License-Identifier: Apache-2.0

#include "image/otsu.h"

#include <algorithm>
#include <cstddef>

namespace tessocl {

OtsuSplit SplitHistogram(const int32_t* bins) {
  OtsuSplit best;
  int64_t moment = 0;
  for (int64_t value = 0; value < 256; ++value) {
    best.total += bins[value];
    moment += value * bins[value];
  }
  double best_spread = 0;
  int64_t low = 0;
  int64_t low_moment = 0;
  for (int value = 0; value < 255; ++value) {
    low += bins[value];
    low_moment += int64_t{value} * bins[value];
    if (low == 0 || low == best.total) {
      continue;
    }
    const auto low_count = static_cast<double>(low);
    const auto high_count = static_cast<double>(best.total - low);
    const double gap = static_cast<double>(moment - low_moment) / high_count -
                       static_cast<double>(low_moment) / low_count;
    // Grouped as in OtsuStats, since the rounding decides ties.
    const double spread = gap * (gap * low_count * high_count);
    if (best.threshold < 0 || spread > best_spread) {
      best_spread = spread;
      best.threshold = value;
      best.low = low;
    }
  }
  return best;
}

std::array<ChannelRule, 4> ChooseRules(const int32_t* bins, int channels) {
  std::array<ChannelRule, 4> rules;
  bool any_clear = false;
  // If no channel has a class under a quarter of the pixels, the most lopsided one decides.
  int fallback = 0;
  ChannelRule::Side fallback_side = ChannelRule::kNeverBlack;
  int64_t fallback_majority = 0;
  for (int channel = 0; channel < channels; ++channel) {
    const OtsuSplit split = SplitHistogram(bins + ptrdiff_t{256} * channel);
    if (split.threshold < 0) {
      continue;
    }
    rules[channel].threshold = split.threshold;
    const auto side =
        2 * split.low < split.total ? ChannelRule::kBlackUpTo : ChannelRule::kBlackAbove;
    const int64_t majority = std::max(split.low, split.total - split.low);
    if (4 * majority > 3 * split.total) {
      rules[channel].side = side;
      any_clear = true;
    } else if (majority > fallback_majority) {
      fallback = channel;
      fallback_side = side;
      fallback_majority = majority;
    }
  }
  if (!any_clear) {
    rules[fallback].side = fallback_side;
  }
  return rules;
}

}  // namespace tessocl
