// SPDX-License-Identifier: Apache-2.0
//
// Where a network and a line lie in the arena, and the steps that train the one on the other.

#ifndef TESSOCL_TRAINING_PLAN_H_
#define TESSOCL_TRAINING_PLAN_H_

#include <vector>

#include "network/model.h"
#include "training/job.h"

namespace tessocl::training {

class Plan {
 public:
  // The model gives the shapes. The layers before `first_learner` get gradients of 0.
  Plan(ModelPtr model, size_t first_learner);

  const Model& model() const { return *model_; }

  // Between the caller's arrays, one entry for each layer, and an Arena's state.
  size_t StateBytes() const { return (Alarm() + kPadding) * sizeof(float); }
  std::vector<float> Pack(const std::vector<TessOclLayerState>& layers) const;
  void Unpack(const std::vector<float>& state, const std::vector<TessOclLayerState>& layers) const;

  // For a line that the model takes. Throws Declined if it needs too large an arena.
  Job Forward(const NetworkLine& line) const;
  // Takes that job's output, and gives the line the softmax's inputs. Returns false if the weights
  // have left the range in which our arithmetic is stock's.
  bool ReadOutput(const std::vector<float>& output, const NetworkLine& line) const;
  // It follows the forward job of a line of that width. Without updates, no weight changes.
  Job Backward(int width, const float* deltas, const std::vector<TessOclUpdate>& updates) const;

  // The same in two halves, for a step of several lines. The first gives the gradients. The second
  // takes their sum, and gives a number that is 0 while the weights are in range.
  Job Gradients(int width, const float* deltas) const;
  Job Apply(std::vector<float> gradients, const std::vector<TessOclUpdate>& updates) const;
  Job ReadWeights() const { return {0, 0, {}, {}, 0, static_cast<size_t>(plane_)}; }

 private:
  struct Matrix {
    int at = 0;
    int padded = 0;  // One gate's columns.
    int columns = 0;
    int size = 0;
  };
  struct Places;

  template <typename Visit>
  void EachNumber(const std::vector<TessOclLayerState>& layers, const Visit& visit) const;
  Places Place(int width) const;
  void PassBack(size_t layer, const Places& places, Job& job) const;
  void FindGradients(size_t layer, const Places& places, Job& job) const;
  void AddUpdate(size_t layer, const std::vector<TessOclUpdate>& updates, Job& job) const;
  int Alarm() const { return 4 * plane_; }

  ModelPtr model_;
  size_t first_learner_;
  std::vector<Matrix> matrices_;  // By layer.
  int plane_ = 0;
};

}  // namespace tessocl::training

#endif  // TESSOCL_TRAINING_PLAN_H_
