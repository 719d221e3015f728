// SPDX-License-Identifier: Apache-2.0
//
// Lines that have gone forward through a network, and wait to be learnt from in one update.
//
// As many go through the arena together as it has room for. If that is not all, each group goes
// forward once more before its way back. The sum of the gradients is the same for any grouping.

#ifndef TESSOCL_TRAINING_BATCH_H_
#define TESSOCL_TRAINING_BATCH_H_

#include <vector>

#include "training/plan.h"

namespace tessocl::training {

class Batch {
 public:
  // Gives the softmax's inputs to each line that the model takes, and marks it as done. Throws
  // Declined if there is no such line, or if a weight is out of range.
  Batch(const Plan& plan, Arena& arena, std::vector<NetworkLine>& lines);

  // For each line. It is 0 for one that is not done.
  const std::vector<int>& widths() const { return widths_; }

  // Once, with nothing else run on the arena meanwhile. Each line has its deltas, or null if it is
  // passed over.
  void Learn(const std::vector<const float*>& deltas, const std::vector<TessOclUpdate>& updates);

 private:
  struct Group {
    std::vector<size_t> lines;
    Job forward;
  };

  void CutIntoGroups();

  const Plan& plan_;
  Arena& arena_;
  std::vector<int> widths_;
  std::vector<Group> groups_;
};

}  // namespace tessocl::training

#endif  // TESSOCL_TRAINING_BATCH_H_
