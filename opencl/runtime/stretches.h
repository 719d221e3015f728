// SPDX-License-Identifier: Apache-2.0
//
// Runs a kernel whose work-groups each follow a sequence step by step, as an LSTM does. One such
// group alone may take too long for a launch, so time is cut into stretches that the kernel's Pacer
// allows.

#ifndef TESSOCL_RUNTIME_STRETCHES_H_
#define TESSOCL_RUNTIME_STRETCHES_H_

#include <functional>
#include <vector>

#include "runtime/lane.h"

namespace tessocl {

// Runs the steps from `from` up to `to` of the first sequences, one for each group.
using RunStretch = std::function<void(const Groups& groups, size_t from, size_t to)>;

// `lengths` has each sequence's number of steps, longest first. It is not empty.
void RunInStretches(Lane& lane, const KernelName& kernel, size_t group_size, double step_cost,
                    const std::vector<size_t>& lengths, const RunStretch& run);

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_STRETCHES_H_
