// SPDX-License-Identifier: Apache-2.0
//
// The host's side of oclkernels/training_ctc.cl, which finds a line's errors from its text.

#ifndef TESSOCL_TRAINING_CTC_H_
#define TESSOCL_TRAINING_CTC_H_

#include <vector>

#include "training/job.h"

namespace tessocl::training {

// A line's codes, with the null before, between and after them.
using Codes = std::vector<int32_t>;

// Whether they have that form, and a path of that many time steps can go through them.
bool HasPath(const Codes& codes, size_t classes, size_t steps);

// A Text that has its sizes and rates, but no places in an arena yet.
Text TextOf(int places, int classes, int steps);
// Writes what belongs at Text::codes.
void WriteCodes(const Codes& codes, float* to);

void RunOnHost(const Soften& step, float* arena);
void RunOnHost(const Align& step, float* arena);
void RunOnHost(const Compare& step, float* arena);

}  // namespace tessocl::training

#endif  // TESSOCL_TRAINING_CTC_H_
