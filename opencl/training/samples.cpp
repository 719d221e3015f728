// SPDX-License-Identifier: Apache-2.0

#include "training/samples.h"

#include <algorithm>
#include <iterator>
#include <random>

#include "network/arithmetic.h"
#include "network/samples.h"

namespace tessocl::training {
namespace {

void AppendBits(const std::vector<float>& numbers, std::vector<uint32_t>& bits) {
  std::transform(numbers.begin(), numbers.end(), std::back_inserter(bits), BitsOf);
}

}  // namespace

SampleState::SampleState(const Model& model) {
  for (const TessOclLayer& layer : model.layers()) {
    TessOclLayerState& state = layers_.emplace_back();
    const size_t count = static_cast<size_t>(layer.rows) * (layer.columns + 1);
    for (int gate = 0; gate < MatrixCount(layer.kind); ++gate) {
      const auto* const weights = static_cast<const float*>(layer.weights[gate]);
      state.weights[gate] = arrays_.emplace_back(weights, weights + count).data();
      state.updates[gate] = arrays_.emplace_back(count).data();
      state.squares[gate] = arrays_.emplace_back(count).data();
    }
  }
}

std::vector<uint32_t> SampleState::Bits() const {
  std::vector<uint32_t> bits;
  for (const std::vector<float>& array : arrays_) {
    AppendBits(array, bits);
  }
  return bits;
}

std::vector<float> SampleDeltas(const Model& model, int width, uint32_t seed) {
  std::minstd_rand random(seed + 1);
  std::uniform_real_distribution<float> root(-0.7F, 0.7F);
  std::vector<float> deltas(model.Steps(width) * model.outputs());
  for (float& delta : deltas) {
    const float drawn = root(random);
    delta = drawn * drawn * drawn;
  }
  return deltas;
}

std::vector<TessOclUpdate> SampleUpdates(const Model& model, size_t line) {
  std::vector<TessOclUpdate> updates;
  for (size_t layer = 1; layer <= model.layers().size(); ++layer) {
    const float rate = 1e-3F * static_cast<float>(layer);
    updates.push_back(
        {line % 3 == 0 ? 1 : 0, rate, line % 3 == 2 ? -1 : 0.6F, 0.999F, rate * 1e-8F});
  }
  return updates;
}

std::vector<uint32_t> TrainOnSamples(const Plan& plan, Machine& machine,
                                     const std::vector<int>& widths) {
  const Model& model = plan.model();
  const SampleState state(model);
  SampleLines lines(model, widths, 1);
  lines.DrawNoise(model, 2);
  machine.Load(plan.Pack(state.layers()));
  std::vector<uint32_t> bits;
  for (size_t i = 0; i < widths.size(); ++i) {
    AppendBits(machine.Run(plan.Forward(lines.lines()[i])), bits);
    machine.Run(plan.Backward(widths[i], SampleDeltas(model, widths[i], i).data(),
                              SampleUpdates(model, i)));
  }
  plan.Unpack(machine.Save(), state.layers());
  const std::vector<uint32_t> learnt = state.Bits();
  bits.insert(bits.end(), learnt.begin(), learnt.end());
  return bits;
}

}  // namespace tessocl::training
