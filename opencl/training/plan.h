// SPDX-License-Identifier: Apache-2.0
//
// Lays out a network and some lines in the arena, and lists the steps that train it on them.

#ifndef TESSOCL_TRAINING_PLAN_H_
#define TESSOCL_TRAINING_PLAN_H_

#include <vector>

#include "network/model.h"
#include "training/job.h"

namespace tessocl::training {

std::vector<int> WidthsOf(const std::vector<NetworkLine>& lines);

class Plan {
 public:
  // The model gives the shapes. The layers before `first_learner` get gradients of 0.
  Plan(ModelPtr model, size_t first_learner);

  const Model& model() const { return *model_; }

  // Between the caller's arrays, one entry for each layer, and an Arena's state.
  size_t StateBytes() const { return (Alarm() + kPadding) * sizeof(float); }
  std::vector<float> Pack(const std::vector<TessOclLayerState>& layers) const;
  void Unpack(const std::vector<float>& state, const std::vector<TessOclLayerState>& layers) const;

  // The arena's size for those lines. Each line adds the same, whichever others there are.
  size_t Floats(const std::vector<int>& widths) const;

  // For lines that the model takes. Throws Declined if they need too large an arena.
  Job Forward(const std::vector<NetworkLine>& lines) const;
  // Takes that job's output, and gives the lines the softmax's inputs. Returns false if the weights
  // have left the range in which our arithmetic is stock's.
  bool ReadOutput(const std::vector<float>& output, const std::vector<NetworkLine>& lines) const;
  // It follows the forward job of lines of those widths, and sums their gradients in the lines'
  // order. With `adding`, the sum goes on from that of the last job. A line whose deltas are null
  // is passed over, but not all are. Without updates, no weight changes.
  Job Backward(const std::vector<int>& widths, const std::vector<const float*>& deltas,
               const std::vector<TessOclUpdate>& updates, bool adding = false) const;

  // The same in two halves, for lines in different arenas. The first gives a line's gradients. The
  // second takes their sum, and gives a number that is 0 while the weights are in range.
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
  struct Layout;

  template <typename Visit>
  void EachNumber(const std::vector<TessOclLayerState>& layers, const Visit& visit) const;
  Layout Place(const std::vector<int>& widths) const;
  void PlaceValues(Layout& layout, Places& line) const;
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
