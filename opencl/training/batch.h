// SPDX-License-Identifier: Apache-2.0
//
// One update of the weights from several lines, on one arena. As many lines go through together as
// it has room for. The result is the same for any grouping.

#ifndef TESSOCL_TRAINING_BATCH_H_
#define TESSOCL_TRAINING_BATCH_H_

#include <vector>

#include "training/plan.h"

namespace tessocl::training {

// Gives each line its summary. Without updates, it only leaves the sum of their gradients.
void LearnTogether(const Plan& plan, Arena& arena, const std::vector<LabelledLine>& lines,
                   const std::vector<TessOclUpdate>& updates);

}  // namespace tessocl::training

#endif  // TESSOCL_TRAINING_BATCH_H_
