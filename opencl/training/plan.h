// SPDX-License-Identifier: Apache-2.0
//
// Lays out a network and some lines in the arena, and lists the steps that train it on them.

#ifndef TESSOCL_TRAINING_PLAN_H_
#define TESSOCL_TRAINING_PLAN_H_

#include <vector>

#include "network/model.h"
#include "training/targets.h"

namespace tessocl::training {

// A line that the model takes, with a text that has a path. Its outputs are a summary: for each
// time step, the likeliest class and the largest error.
struct LabelledLine {
  NetworkLine line;
  Codes codes;
};

constexpr size_t kSummaryFloats = 2;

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
  Job ReadGradients() const { return {0, 0, {}, {}, 3 * plane_, static_cast<size_t>(plane_)}; }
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
  struct Layout;

  template <typename Visit>
  void EachNumber(const std::vector<TessOclLayerState>& layers, const Visit& visit) const;
  Layout Place(const std::vector<LabelledLine>& lines) const;
  void PlaceValues(Layout& layout, Places& line) const;
  Job WayForward(const std::vector<LabelledLine>& lines, const Layout& layout) const;
  void AddWayBack(const Layout& layout, const std::vector<TessOclUpdate>& updates, bool adding,
                  Job& job) const;
  void PassBack(size_t layer, const Layout& layout, Job& job) const;
  void FindGradients(size_t layer, const Layout& layout, bool adding, Job& job) const;
  void AddUpdate(size_t layer, const std::vector<TessOclUpdate>& updates, Job& job) const;
  int Alarm() const { return 4 * plane_; }

  ModelPtr model_;
  size_t first_learner_;
  std::vector<Matrix> matrices_;  // By layer.
  int plane_ = 0;
};

}  // namespace tessocl::training

#endif  // TESSOCL_TRAINING_PLAN_H_
