// SPDX-License-Identifier: Apache-2.0

#include "training/samples.h"

#include <algorithm>
#include <iterator>
#include <random>
#include <utility>

#include "network/arithmetic.h"
#include "network/samples.h"
#include "training/twin.h"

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
        {line % 3 == 0 ? 1.0F : 0, rate, line % 3 == 2 ? -1 : 0.6F, 0.999F, rate * 1e-8F});
  }
  return updates;
}

std::vector<uint32_t> TrainOnSamples(const Plan& plan, Arena& arena,
                                     const std::vector<int>& widths) {
  const Model& model = plan.model();
  const SampleState state(model);
  SampleLines lines(model, widths, 1);
  lines.DrawNoise(model, 2);
  std::vector<float> packed = plan.Pack(state.layers());
  arena.Load(BytesOf(packed));
  std::vector<uint32_t> bits;
  std::vector<std::vector<float>> deltas;
  std::vector<const float*> all_deltas;
  for (size_t i = 0; i < widths.size(); ++i) {
    all_deltas.push_back(deltas.emplace_back(SampleDeltas(model, widths[i], i)).data());
    AppendBits(arena.Run(plan.Forward({lines.lines()[i]})), bits);
    arena.Run(plan.Backward({widths[i]}, {all_deltas[i]}, SampleUpdates(model, i)));
  }
  if (widths.size() > 1) {
    AppendBits(arena.Run(plan.Forward(lines.lines())), bits);
    arena.Run(plan.Backward(widths, all_deltas, SampleUpdates(model, 0)));
  }
  arena.Save(MutableBytesOf(packed));
  plan.Unpack(packed, state.layers());
  const std::vector<uint32_t> learnt = state.Bits();
  bits.insert(bits.end(), learnt.begin(), learnt.end());
  return bits;
}

Control::Control(ModelKind kind)
    : model(
          SampleModel({false, 32, 3, 2, {3}, 4, {kind.dot_order, false, kind.fused}, 3, 8, 8}, 1)) {
  // Enough pixels for the kernel of deep products.
  const int width = 32;
  const Plan plan(model, 0);
  SampleLines lines(*model, {width}, 1);
  lines.DrawNoise(*model, 2);
  job = plan.Forward(lines.lines());
  // The input is the whole arena, so nothing of an earlier run is left.
  std::vector<float> arena = plan.Pack(SampleState(*model).layers());
  arena.resize(job.floats);
  std::copy(job.input.begin(), job.input.end(), arena.begin() + std::exchange(job.input_at, 0));
  job.input = std::move(arena);
  // The way back's input is left out, so the outputs serve as deltas.
  const Job back =
      plan.Backward({width}, {SampleDeltas(*model, width, 0).data()}, SampleUpdates(*model, 0));
  // The first layer's weights depend on every kind of step, so the others need not learn.
  const auto first_layer = back.waves.end() - 3;
  for (auto wave = back.waves.begin(); wave != back.waves.end(); ++wave) {
    const Step& step = wave->front();
    const auto* const product = std::get_if<Multiply>(&step);
    const bool learns = std::holds_alternative<Update>(step) ||
                        std::holds_alternative<SumRows>(step) ||
                        (product != nullptr && product->left_step != 1);
    if (!learns || wave >= first_layer) {
      job.waves.push_back(*wave);
    }
  }
  job.output_count = std::exchange(job.output_at, 0);
  expected = Twin(model).Run(job);
}

}  // namespace tessocl::training
