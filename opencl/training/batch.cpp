// SPDX-License-Identifier: Apache-2.0

#include "training/batch.h"

namespace tessocl::training {

void LearnTogether(const Plan& plan, Arena& arena, const std::vector<LabelledLine>& lines,
                   const std::vector<TessOclUpdate>& updates) {
  const size_t shared = plan.Floats({});
  for (auto first = lines.begin(), end = first; first != lines.end(); first = end) {
    for (size_t floats = shared; end != lines.end(); ++end) {
      floats += plan.Floats({*end}) - shared;
      if (floats > arena.room() && end != first) {
        break;
      }
    }
    const std::vector<LabelledLine> group(first, end);
    const Job job = plan.Learn(group, end == lines.end() ? updates : std::vector<TessOclUpdate>(),
                               /*adding=*/first != lines.begin());
    plan.ReadSummaries(arena.Run(job), group);
  }
}

}  // namespace tessocl::training
