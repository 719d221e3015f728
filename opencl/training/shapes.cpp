// SPDX-License-Identifier: Apache-2.0

#include "training/shapes.h"

#include <climits>
#include <utility>

#include "runtime/errors.h"

namespace tessocl::training {

int Layout::Take(size_t rows, int columns) {
  const size_t at = std::exchange(end, end + RoundUp(rows * columns, kPadding));
  if (end > INT_MAX / sizeof(float)) {
    throw Declined("the line is too long for so large a network");
  }
  return static_cast<int>(at);
}

Shapes::Shapes(ModelPtr model) : model_(std::move(model)) {
  for (const TessOclLayer& layer : model_->layers()) {
    const int padded = Padded(layer.rows);
    const int columns = MatrixCount(layer.kind) * padded;
    matrices_.push_back({plane_, padded, columns, (layer.columns + 1) * columns});
    plane_ += matrices_.back().size;
  }
}

template <typename Visit>
void Shapes::EachNumber(const std::vector<TessOclLayerState>& layers, const Visit& visit) const {
  for (size_t index = 0; index < layers.size(); ++index) {
    const TessOclLayer& layer = model_->layers()[index];
    const Matrix& matrix = matrices_[index];
    const TessOclLayerState& own = layers[index];
    for (int gate = 0; gate < MatrixCount(layer.kind); ++gate) {
      int corner = matrix.at + gate * matrix.padded;
      for (float* number : {own.weights[gate], own.updates[gate], own.squares[gate]}) {
        for (int row = 0; number != nullptr && row < layer.rows; ++row) {
          for (int column = 0; column <= layer.columns; ++column) {
            visit(*number++, corner + column * matrix.columns + row);
          }
        }
        corner += plane_;
      }
    }
  }
}

std::vector<float> Shapes::Pack(const std::vector<TessOclLayerState>& layers) const {
  std::vector<float> state(Alarm() + kPadding);
  EachNumber(layers, [&](float number, int at) { state[at] = number; });
  return state;
}

void Shapes::Unpack(const std::vector<float>& state,
                    const std::vector<TessOclLayerState>& layers) const {
  EachNumber(layers, [&](float& number, int at) { number = state[at]; });
}

Layout Shapes::Place(const std::vector<LabelledLine>& lines) const {
  const std::vector<TessOclLayer>& layers = model_->layers();
  const int height = model_->network().height;
  Layout layout;
  layout.end = Alarm() + kPadding;
  for (const auto& [given, codes] : lines) {
    Places& line = layout.lines.emplace_back();
    line.steps = static_cast<int>(model_->Steps(given.width));
    line.taps = {given.width, height, 0, 0, 0};
    line.layers.resize(layers.size());
    if (!codes.empty()) {
      line.text = TextOf(static_cast<int>(codes.size()), layers.back().rows, line.steps);
      line.text.summary = layout.Take(line.steps, kSummaryFloats);
    }
  }
  layout.summaries_end = layout.Take(0, 0);
  for (Places& line : layout.lines) {
    line.layers.back().sums = layout.Take(line.steps, matrices_.back().columns);
    line.text.rows = {line.layers.back().sums, matrices_.back().columns};
  }
  layout.inputs = layout.Take(0, 0);
  for (Places& line : layout.lines) {
    const int pixels = line.taps.width * height;
    line.taps.image = layout.Take(1, pixels + NoiseCount(line.taps.width, height));
    line.taps.noise = line.taps.image + pixels;
    line.text.codes = layout.Take(2, line.text.places);
  }
  layout.inputs_end = layout.Take(0, 0);
  layout.turned.resize(layers.size());
  for (size_t index = kColumnLayer; index < layers.size(); ++index) {
    const int recurrent = IsLstm(layers[index].kind) ? matrices_[index].padded : 0;
    layout.turned[index] =
        layout.Take(matrices_[index].columns, Padded(InputsOf(layers[index])) + recurrent);
  }
  for (Places& line : layout.lines) {
    PlaceValues(layout, line);
  }
  layout.gradients = layout.Take(lines.size(), plane_);
  return layout;
}

void Shapes::PlaceValues(Layout& layout, Places& line) const {
  const std::vector<TessOclLayer>& layers = model_->layers();
  const auto column_steps = static_cast<int>(model_->ColumnSteps());
  for (size_t index = kColumnLayer; index < layers.size(); ++index) {
    const TessOclLayer& layer = layers[index];
    const Matrix& matrix = matrices_[index];
    const bool summary = index == kColumnLayer;
    const int recurrent = IsLstm(layer.kind) ? matrix.padded : 0;
    const int inputs = InputsOf(layer);
    Places::Layer& own = line.layers[index];
    own.rows = line.steps * (summary ? column_steps : 1);
    own.sums = index + 1 == layers.size() ? own.sums : layout.Take(own.rows, matrix.columns);
    own.source = {layout.Take(own.rows, Padded(inputs) + recurrent), Padded(inputs) + recurrent};
    own.back = {layout.Take(own.rows, Padded(inputs)), Padded(inputs)};
    own.lstm = {summary ? line.steps : 1,
                summary ? column_steps : line.steps,
                inputs,
                layer.rows,
                matrix.padded,
                summary ? 1 : 0,
                own.source,
                own.sums,
                layout.Take(own.rows, recurrent),
                layout.Take(own.rows, recurrent)};
    own.feedback = layout.Take(own.lstm.sequences, 4 * recurrent);
    own.carried = layout.Take(own.lstm.sequences, recurrent);
  }

  line.text.weights = layout.Take(line.steps + 2, 2 * line.text.places);
  line.text.shares = layout.Take(line.steps, line.text.places);
  line.text.totals = layout.Take(1, line.text.places + 1);

  Places::Layer& first = line.layers[0];
  const int features = matrices_[0].columns;
  first.rows = line.taps.width * line.taps.height;
  first.source = {layout.Take(first.rows, kTaps), kTaps};
  first.sums = layout.Take(first.rows, features);
  line.taps.taps = first.source.at;
  const Places::Layer& column = line.layers[kColumnLayer];
  line.pool = {
      line.taps.width, line.taps.height, layers[1].x,   layers[1].y,
      features,        first.sums,       column.source, layout.Take(column.rows, features)};
}

}  // namespace tessocl::training
