// SPDX-License-Identifier: Apache-2.0
//
// Lists the steps that train a network on some lines.

#ifndef TESSOCL_TRAINING_PLAN_H_
#define TESSOCL_TRAINING_PLAN_H_

#include <utility>
#include <vector>

#include "training/shapes.h"

namespace tessocl::training {

class Plan : public Shapes {
 public:
  // The model gives the shapes. The layers before `first_learner` get gradients of 0.
  Plan(ModelPtr model, size_t first_learner)
      : Shapes(std::move(model)), first_learner_(first_learner) {}

  // For a line that the model takes. Throws Declined if it needs too large an arena.
  Job Forward(const NetworkLine& line) const;
  // Takes that job's output, and gives the line the softmax's inputs. Returns false if the weights
  // have left the range in which our arithmetic is stock's.
  bool ReadOutput(const std::vector<float>& output, const NetworkLine& line) const;
  // It follows the forward job of a line of that width. Without updates, no weight changes.
  Job Backward(int width, const float* deltas, const std::vector<TessOclUpdate>& updates) const;

  // Takes the lines forward and back together, and sums their gradients in their order. With
  // `adding`, the sum goes on from that of the last job. Throws as Forward does.
  Job Learn(const std::vector<LabelledLine>& lines, const std::vector<TessOclUpdate>& updates,
            bool adding = false) const;
  // Takes that job's output.
  void ReadSummaries(const std::vector<float>& output,
                     const std::vector<LabelledLine>& lines) const;
  // That job's size. Each line adds the same, whichever others there are.
  size_t Floats(const std::vector<LabelledLine>& lines) const;

  // For lines in different arenas. The second takes the sum of what the first gives.
  Job ReadGradients() const { return {0, 0, {}, {}, 3 * plane(), static_cast<size_t>(plane())}; }
  Job Apply(std::vector<float> gradients, const std::vector<TessOclUpdate>& updates) const;
  Job ReadWeights() const { return {0, 0, {}, {}, 0, static_cast<size_t>(plane())}; }

 private:
  Job WayForward(const std::vector<LabelledLine>& lines, const Layout& layout) const;
  void AddWayBack(const Layout& layout, const std::vector<TessOclUpdate>& updates, bool adding,
                  Job& job) const;
  void PassBack(size_t layer, const Layout& layout, Job& job) const;
  void FindGradients(size_t layer, const Layout& layout, bool adding, Job& job) const;
  void AddUpdate(size_t layer, const std::vector<TessOclUpdate>& updates, Job& job) const;

  size_t first_learner_;
};

}  // namespace tessocl::training

#endif  // TESSOCL_TRAINING_PLAN_H_
