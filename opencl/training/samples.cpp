// SPDX-License-Identifier: Apache-2.0

#include "training/samples.h"

#include <algorithm>
#include <iterator>
#include <random>
#include <utility>

#include "network/arithmetic.h"
#include "network/samples.h"
#include "training/batch.h"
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

std::vector<LabelledLine> SampleTexts(const Model& model, const std::vector<NetworkLine>& lines) {
  const auto null = static_cast<int32_t>(model.outputs() - 1);
  std::minstd_rand random(7);
  std::vector<LabelledLine> labelled;
  for (const NetworkLine& line : lines) {
    const size_t steps = model.Steps(line.width);
    const size_t most_places = labelled.size() % 2 == 0 ? std::max<size_t>(steps / 2, 3) : SIZE_MAX;
    Codes codes = {null};
    do {
      codes.insert(codes.end(), {static_cast<int32_t>(random() % null), null});
    } while (codes.size() <= most_places && HasPath(codes, model.outputs(), steps));
    codes.resize(codes.size() - 2);
    labelled.push_back({line, codes});
  }
  return labelled;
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
  for (size_t i = 0; i < widths.size(); ++i) {
    AppendBits(arena.Run(plan.Forward(lines.lines()[i])), bits);
    arena.Run(plan.Backward(widths[i], SampleDeltas(model, widths[i], i).data(),
                            SampleUpdates(model, i)));
  }
  const std::vector<LabelledLine> labelled = SampleTexts(model, lines.lines());
  LearnTogether(plan, arena, labelled, SampleUpdates(model, 0));
  for (const NetworkLine& line : lines.lines()) {
    AppendBits({line.outputs, line.outputs + kSummaryFloats * model.Steps(line.width)}, bits);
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
  job = plan.Learn(SampleTexts(*model, lines.lines()), SampleUpdates(*model, 0));
  // The input is the whole arena, so nothing of an earlier run is left.
  std::vector<float> arena = plan.Pack(SampleState(*model).layers());
  arena.resize(job.floats);
  std::copy(job.input.begin(), job.input.end(), arena.begin() + std::exchange(job.input_at, 0));
  job.input = std::move(arena);
  // The first layer's weights depend on every kind of step, so the others need not learn.
  const auto learns = [](const Wave& wave) {
    const auto* const product = std::get_if<Multiply>(&wave.front());
    return std::holds_alternative<Update>(wave[0]) || std::holds_alternative<SumRows>(wave[0]) ||
           (product != nullptr && product->left_step != 1);
  };
  const auto first_layer = job.waves.end() - 3;
  job.waves.erase(std::remove_if(job.waves.begin(), first_layer, learns), first_layer);
  job.output_at = 0;
  job.output_count = plan.StateBytes() / sizeof(float);
  expected = Twin(model).Run(job);
}

}  // namespace tessocl::training
