// SPDX-License-Identifier: Apache-2.0

#include "runtime/stretches.h"

#include <algorithm>

namespace tessocl {

void RunInStretches(Lane& lane, const KernelName& kernel, size_t group_size, double step_cost,
                    const std::vector<size_t>& lengths, const RunStretch& run) {
  // A few sequences take as long as the number that fills the device.
  const size_t filling = lane.device().compute_units * (lane.device().cpu ? size_t{1} : 4);
  const Pacer& pacer = kernel.program->PacerOf(kernel.name);
  for (size_t from = 0; from < lengths[0];) {
    if (from > 0) {
      lane.Finish();  // The Pacer learns from that.
    }
    const auto end = std::lower_bound(lengths.begin(), lengths.end(), from, std::greater<>());
    const auto count = static_cast<size_t>(end - lengths.begin());
    const double allowed =
        pacer.allowance() / (step_cost * static_cast<double>(std::max(count, filling)));
    const auto stretch =
        static_cast<size_t>(std::clamp(allowed, 1.0, static_cast<double>(lengths[0] - from)));
    size_t steps = 0;
    std::for_each(lengths.begin(), end,
                  [&](size_t length) { steps += std::min(stretch, length - from); });
    const double cost = step_cost * static_cast<double>(std::max(steps, filling * stretch));
    run({count, group_size, cost / static_cast<double>(count)}, from, from + stretch);
    from += stretch;
  }
}

}  // namespace tessocl
