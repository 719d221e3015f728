// SPDX-License-Identifier: Apache-2.0
//
// The state is four planes of all matrices (weights, updates, squares, gradients), and the alarm.
// The softmax's inputs come next, so that one copy brings both.

#include "training/plan.h"

#include <algorithm>
#include <array>
#include <climits>
#include <utility>

#include "runtime/bytes.h"
#include "runtime/errors.h"

namespace tessocl::training {
namespace {

constexpr size_t kColumnLayer = 2;

int Padded(int count) {
  return static_cast<int>(RoundUp(count, kPadding));
}

// Rows of a layer, in the order in which its neighbour counts them.
Rows SeenFrom(const TessOclLayer& neighbour, const TessOclLayer& layer, Rows rows, int count) {
  const bool turned =
      (neighbour.kind == TESSOCL_REVERSED_LSTM) != (layer.kind == TESSOCL_REVERSED_LSTM);
  return turned ? Rows{RowAt(rows, count - 1), -rows.stride} : rows;
}

}  // namespace

Multiply ProductOf(const Advance& advance, int first, int count, int step) {
  const Lstm& lstm = advance.lstm;
  const int gates = 4 * lstm.padded;
  const int row = first * lstm.steps + step;
  return {count,
          gates,
          lstm.inputs + lstm.units,
          {RowAt(lstm.source, row), lstm.steps * lstm.source.stride},
          1,
          {advance.weights, gates},
          {lstm.gates + row * gates, lstm.steps * gates},
          1,
          1,
          0};
}

Multiply ProductOf(const Retrace& retrace, int first, int count, int step) {
  const Lstm& lstm = retrace.lstm;
  const int gates = 4 * lstm.padded;
  return {count,
          lstm.padded,
          lstm.units,
          {lstm.gates + (first * lstm.steps + step + 1) * gates, lstm.steps * gates},
          1,
          {retrace.weights, lstm.padded},
          {retrace.feedback + first * gates, gates},
          0,
          4,
          lstm.padded};
}

struct Plan::Places {
  struct Layer {
    int rows = 0;
    Rows source{};
    int sums = 0;    // Their errors replace them.
    int turned = 0;  // The transposed weights: the inputs', then the recurrent ones.
    Rows back{};     // The errors of the inputs.
    Lstm lstm{};
    int feedback = 0;
    int carried = 0;
  };

  int Take(int rows, int columns) {
    const size_t at = std::exchange(end, end + RoundUp(size_t{1} * rows * columns, kPadding));
    if (end > INT_MAX / sizeof(float)) {
      throw Declined("the line is too long for so large a network");
    }
    return static_cast<int>(at);
  }

  size_t end = 0;
  int steps = 0;
  CutTaps taps{};
  Pool pool{};
  std::vector<Layer> layers;
};

Plan::Plan(ModelPtr model, size_t first_learner)
    : model_(std::move(model)), first_learner_(first_learner) {
  for (const TessOclLayer& layer : model_->layers()) {
    const int padded = Padded(layer.rows);
    const int columns = MatrixCount(layer.kind) * padded;
    matrices_.push_back({plane_, padded, columns, (layer.columns + 1) * columns});
    plane_ += matrices_.back().size;
  }
}

template <typename Visit>
void Plan::EachNumber(const std::vector<TessOclLayerState>& layers, const Visit& visit) const {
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

std::vector<float> Plan::Pack(const std::vector<TessOclLayerState>& layers) const {
  std::vector<float> state(Alarm() + kPadding);
  EachNumber(layers, [&](float number, int at) { state[at] = number; });
  return state;
}

void Plan::Unpack(const std::vector<float>& state,
                  const std::vector<TessOclLayerState>& layers) const {
  EachNumber(layers, [&](float& number, int at) { number = state[at]; });
}

Plan::Places Plan::Place(int width) const {
  const std::vector<TessOclLayer>& layers = model_->layers();
  const int height = model_->network().height;
  Places places;
  places.end = Alarm() + kPadding;
  places.steps = static_cast<int>(model_->Steps(width));
  places.layers.resize(layers.size());
  const auto column_steps = static_cast<int>(model_->ColumnSteps());
  for (size_t index = layers.size() - 1; index >= kColumnLayer; --index) {
    const TessOclLayer& layer = layers[index];
    const Matrix& matrix = matrices_[index];
    const bool summary = index == kColumnLayer;
    const int recurrent = IsLstm(layer.kind) ? matrix.padded : 0;
    const int inputs = layer.columns - (IsLstm(layer.kind) ? layer.rows : 0);
    Places::Layer& own = places.layers[index];
    own.rows = places.steps * (summary ? column_steps : 1);
    own.sums = places.Take(own.rows, matrix.columns);
    own.source = {places.Take(own.rows, Padded(inputs) + recurrent), Padded(inputs) + recurrent};
    own.turned = places.Take(matrix.columns, own.source.stride);
    own.back = {places.Take(own.rows, Padded(inputs)), Padded(inputs)};
    own.lstm = {summary ? places.steps : 1,
                summary ? column_steps : places.steps,
                inputs,
                layer.rows,
                matrix.padded,
                summary ? 1 : 0,
                own.source,
                own.sums,
                places.Take(own.rows, recurrent),
                places.Take(own.rows, recurrent)};
    own.feedback = places.Take(own.lstm.sequences, 4 * recurrent);
    own.carried = places.Take(own.lstm.sequences, recurrent);
  }

  Places::Layer& first = places.layers[0];
  const int features = matrices_[0].columns;
  first.rows = width * height;
  first.source = {places.Take(first.rows, kTaps), kTaps};
  first.sums = places.Take(first.rows, features);
  const int image = places.Take(1, first.rows + NoiseCount(width, height));
  places.taps = {width, height, image, image + first.rows, first.source.at};
  const Places::Layer& column = places.layers[kColumnLayer];
  places.pool = {width,    height,     layers[1].x,   layers[1].y,
                 features, first.sums, column.source, places.Take(column.rows, features)};
  return places;
}

Job Plan::Forward(const NetworkLine& line) const {
  const std::vector<TessOclLayer>& layers = model_->layers();
  const Places places = Place(line.width);
  const int height = places.taps.height;
  Job job;
  job.floats = places.end;
  job.input_at = places.taps.image;
  job.input.resize(places.layers[0].rows);
  for (int y = 0; y < height; ++y) {
    const uint32_t* const row = line.pixels + y * DivideUp(line.width, 4);
    for (int x = 0; x < line.width; ++x) {
      job.input[y * line.width + x] = line.levels[row[x / 4] >> (24 - 8 * (x % 4)) & 255];
    }
  }
  const float* const noise = model_->NoiseOf(line);
  job.input.insert(job.input.end(), noise, noise + NoiseCount(line.width, height));

  const auto product = [&](size_t index) {
    const Places::Layer& own = places.layers[index];
    const int columns = matrices_[index].columns;
    return Multiply{own.rows,
                    columns,
                    layers[index].columns,
                    own.source,
                    1,
                    {matrices_[index].at, columns},
                    {own.sums, columns},
                    1,
                    1,
                    0};
  };
  job.steps = {places.taps, product(0), places.pool};
  for (size_t index = kColumnLayer; index + 1 < layers.size(); ++index) {
    job.steps.emplace_back(Advance{
        places.layers[index].lstm, matrices_[index].at,
        SeenFrom(layers[index], layers[index + 1], places.layers[index + 1].source, places.steps)});
  }
  job.steps.emplace_back(product(layers.size() - 1));
  job.output_at = Alarm();
  job.output_count = kPadding + places.steps * matrices_.back().columns;
  return job;
}

bool Plan::ReadOutput(const std::vector<float>& output, const NetworkLine& line) const {
  const size_t outputs = model_->outputs();
  for (size_t step = 0; step < model_->Steps(line.width); ++step) {
    std::copy_n(&output[kPadding + step * matrices_.back().columns], outputs,
                line.outputs + step * outputs);
  }
  return output[0] == 0;
}

// Finds the errors of a layer's sums, and of its inputs if the layer before it learns.
void Plan::PassBack(size_t layer, const Places& places, Job& job) const {
  const std::vector<TessOclLayer>& layers = model_->layers();
  if (layer == 0) {
    job.steps.emplace_back(Unpool{places.pool, places.layers[kColumnLayer].back.at});
    return;
  }
  const Places::Layer& own = places.layers[layer];
  const Matrix& matrix = matrices_[layer];
  const int inputs = own.lstm.inputs;
  const Rows turned = {own.turned, own.back.stride};
  if (IsLstm(layers[layer].kind)) {
    const Rows recurrent = {RowAt(turned, matrix.columns), matrix.padded};
    job.steps.emplace_back(Transpose{own.lstm.units,
                                     matrix.columns,
                                     {matrix.at + inputs * matrix.columns, matrix.columns},
                                     recurrent});
    job.steps.emplace_back(Retrace{
        own.lstm, recurrent.at,
        SeenFrom(layers[layer], layers[layer + 1], places.layers[layer + 1].back, places.steps),
        own.feedback, own.carried});
  }
  if (layer > first_learner_) {
    job.steps.emplace_back(Transpose{inputs, matrix.columns, {matrix.at, matrix.columns}, turned});
    job.steps.emplace_back(Multiply{own.rows,
                                    turned.stride,
                                    layers[layer].rows,
                                    {own.sums, matrix.columns},
                                    1,
                                    turned,
                                    own.back,
                                    0,
                                    MatrixCount(layers[layer].kind),
                                    matrix.padded});
  }
}

// WeightMatrix::SumOuterTransposed.
void Plan::FindGradients(size_t layer, const Places& places, Job& job) const {
  const Places::Layer& own = places.layers[layer];
  const int columns = matrices_[layer].columns;
  const int inputs = model_->layers()[layer].columns;
  const Rows gradients = {3 * plane_ + matrices_[layer].at, columns};
  job.steps.emplace_back(Multiply{inputs,
                                  columns,
                                  own.rows,
                                  {own.source.at, 1},
                                  own.source.stride,
                                  {own.sums, columns},
                                  gradients,
                                  0,
                                  1,
                                  0});
  job.steps.emplace_back(SumRows{own.rows, columns, own.sums, RowAt(gradients, inputs)});
}

Job Plan::Backward(int width, const float* deltas,
                   const std::vector<TessOclUpdate>& updates) const {
  const Places places = Place(width);
  const size_t outputs = model_->outputs();
  const size_t stride = matrices_.back().columns;
  Job job;
  job.floats = places.end;
  job.input_at = places.layers.back().sums;
  job.input.resize(places.steps * stride);
  for (int step = 0; step < places.steps; ++step) {
    std::copy_n(deltas + step * outputs, outputs, &job.input[step * stride]);
  }
  for (size_t layer = matrices_.size(); layer-- > 0;) {
    if (matrices_[layer].size == 0) {
      continue;
    }
    if (layer >= first_learner_) {
      PassBack(layer, places, job);
      FindGradients(layer, places, job);
    }
    AddUpdate(layer, updates, job);
  }
  return job;
}

void Plan::AddUpdate(size_t layer, const std::vector<TessOclUpdate>& updates, Job& job) const {
  if (!updates.empty() && matrices_[layer].size != 0) {
    const TessOclUpdate& update = updates[layer];
    job.steps.emplace_back(Update{matrices_[layer].at, matrices_[layer].size, plane_,
                                  update.adam != 0 ? 1 : 0, update.rate, update.momentum,
                                  update.beta, update.epsilon, Alarm(), Model::kMaxWeight});
  }
}

Job Plan::Gradients(int width, const float* deltas) const {
  Job job = Backward(width, deltas, {});
  job.output_at = 3 * plane_;
  job.output_count = plane_;
  return job;
}

Job Plan::Apply(std::vector<float> gradients, const std::vector<TessOclUpdate>& updates) const {
  Job job{0, 3 * plane_, std::move(gradients), {}, Alarm(), 1};
  for (size_t layer = 0; layer < matrices_.size(); ++layer) {
    AddUpdate(layer, updates, job);
  }
  return job;
}

}  // namespace tessocl::training
