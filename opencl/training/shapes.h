// SPDX-License-Identifier: Apache-2.0
//
// Where a network's state and the values of some lines lie in an arena.
//
// The state is four planes of all matrices (weights, updates, squares, gradients), and the alarm.
// What the host reads comes next, so that one copy brings it with the alarm: the summaries of lines
// with a text, or else the softmax's inputs. All that the host sends lies side by side too.

#ifndef TESSOCL_TRAINING_SHAPES_H_
#define TESSOCL_TRAINING_SHAPES_H_

#include <algorithm>
#include <iterator>
#include <vector>

#include "network/model.h"
#include "training/ctc.h"

namespace tessocl::training {

constexpr size_t kColumnLayer = 2;

constexpr int Padded(int count) {
  return static_cast<int>(RoundUp(count, kPadding));
}

constexpr int InputsOf(const TessOclLayer& layer) {
  return layer.columns - (IsLstm(layer.kind) ? layer.rows : 0);
}

// A line that the model takes, with a text that has a path. Its outputs are a summary: for each
// time step, the likeliest class and the largest error.
struct LabelledLine {
  NetworkLine line;
  Codes codes;
};

constexpr size_t kSummaryFloats = 2;

// Where one line's values lie.
struct Places {
  struct Layer {
    int rows = 0;
    Rows source{};
    int sums = 0;  // Their errors replace them.
    Rows back{};   // The errors of the inputs.
    Lstm lstm{};
    int feedback = 0;
    int carried = 0;
  };

  int steps = 0;
  CutTaps taps{};
  Pool pool{};
  Text text{};
  std::vector<Layer> layers;
};

// Where all of a job lies.
struct Layout {
  // Returns the place of that many more floats.
  int Take(size_t rows, int columns);

  // Adds a wave with that step of each line.
  template <typename StepOf>
  void ForEachLine(Job& job, const StepOf& step_of) const {
    Wave& wave = job.waves.emplace_back();
    std::transform(lines.begin(), lines.end(), std::back_inserter(wave), step_of);
  }

  size_t end = 0;
  int summaries_end = 0;
  int inputs = 0;  // Where the softmax's inputs end.
  int inputs_end = 0;
  std::vector<int> turned;  // By layer, the transposed weights: the inputs', then the recurrent.
  int gradients = 0;        // A plane for each line.
  std::vector<Places> lines;
};

class Shapes {
 public:
  explicit Shapes(ModelPtr model);

  const Model& model() const { return *model_; }

  // Between the caller's arrays, one entry for each layer, and an Arena's state.
  size_t StateBytes() const { return (Alarm() + kPadding) * sizeof(float); }
  std::vector<float> Pack(const std::vector<TessOclLayerState>& layers) const;
  void Unpack(const std::vector<float>& state, const std::vector<TessOclLayerState>& layers) const;

 protected:
  struct Matrix {
    int at = 0;
    int padded = 0;  // One gate's columns.
    int columns = 0;
    int size = 0;
  };

  // By layer.
  const std::vector<Matrix>& matrices() const { return matrices_; }
  int plane() const { return plane_; }
  int Alarm() const { return 4 * plane_; }
  // Throws Declined if they need too large an arena. A line's codes may be empty.
  Layout Place(const std::vector<LabelledLine>& lines) const;

 private:
  template <typename Visit>
  void EachNumber(const std::vector<TessOclLayerState>& layers, const Visit& visit) const;
  void PlaceValues(Layout& layout, Places& line) const;

  ModelPtr model_;
  std::vector<Matrix> matrices_;
  int plane_ = 0;
};

}  // namespace tessocl::training

#endif  // TESSOCL_TRAINING_SHAPES_H_
