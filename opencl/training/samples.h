// SPDX-License-Identifier: Apache-2.0
//
// Seeded weights, lines and texts to train on, for the self-test and the tests.

#ifndef TESSOCL_TRAINING_SAMPLES_H_
#define TESSOCL_TRAINING_SAMPLES_H_

#include <deque>
#include <vector>

#include "network/variants.h"
#include "training/plan.h"

namespace tessocl::training {

// A float model's weights, with updates and squares of 0.
class SampleState {
 public:
  explicit SampleState(const Model& model);
  SampleState(const SampleState&) = delete;
  SampleState& operator=(const SampleState&) = delete;

  const std::vector<TessOclLayerState>& layers() const { return layers_; }
  std::vector<uint32_t> Bits() const;

 private:
  std::deque<std::vector<float>> arrays_;
  std::vector<TessOclLayerState> layers_;
};

// What a line of that width is to learn from.
std::vector<float> SampleDeltas(const Model& model, int width, uint32_t seed);
// Seeded texts for the lines, with repeated codes, and as long as each line allows or shorter. The
// model needs two outputs.
std::vector<LabelledLine> SampleTexts(const Model& model, const std::vector<NetworkLine>& lines);
// By turns Adam, plain momentum, and a line of a batch, with another rate for each layer.
std::vector<TessOclUpdate> SampleUpdates(const Model& model, size_t line);

// Trains a fresh state on a line of each width, and then on all of them in one step. Returns the
// bits of all outputs, and of the state.
std::vector<uint32_t> TrainOnSamples(const Plan& plan, Arena& arena,
                                     const std::vector<int>& widths);

// One small job that takes every kind of step, with the state that the twin ends in.
struct Control {
  explicit Control(ModelKind kind);

  ModelPtr model;
  Job job;
  std::vector<float> expected;
};

}  // namespace tessocl::training

#endif  // TESSOCL_TRAINING_SAMPLES_H_
