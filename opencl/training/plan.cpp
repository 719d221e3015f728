// SPDX-License-Identifier: Apache-2.0
//
// The state is four planes of all matrices (weights, updates, squares, gradients), and the alarm.
// What the host reads comes next, so that one copy brings it with the alarm: the summaries of lines
// with a text, or else the softmax's inputs. All that the host sends lies side by side too.

#include "training/plan.h"

#include <algorithm>
#include <array>
#include <climits>
#include <iterator>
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

int InputsOf(const TessOclLayer& layer) {
  return layer.columns - (IsLstm(layer.kind) ? layer.rows : 0);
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

// Where one line's values lie.
struct Plan::Places {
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

struct Plan::Layout {
  int Take(size_t rows, int columns) {
    const size_t at = std::exchange(end, end + RoundUp(rows * columns, kPadding));
    if (end > INT_MAX / sizeof(float)) {
      throw Declined("the line is too long for so large a network");
    }
    return static_cast<int>(at);
  }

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

Plan::Layout Plan::Place(const std::vector<LabelledLine>& lines) const {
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

void Plan::PlaceValues(Layout& layout, Places& line) const {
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

Job Plan::WayForward(const std::vector<LabelledLine>& lines, const Layout& layout) const {
  const std::vector<TessOclLayer>& layers = model_->layers();
  Job job;
  job.floats = layout.end;
  job.input_at = layout.inputs;
  job.input.resize(layout.inputs_end - layout.inputs);
  for (size_t i = 0; i < lines.size(); ++i) {
    const NetworkLine& line = lines[i].line;
    const CutTaps& taps = layout.lines[i].taps;
    WriteCodes(lines[i].codes, job.input.data() + (layout.lines[i].text.codes - layout.inputs));
    float* input = &job.input[taps.image - layout.inputs];
    for (int y = 0; y < taps.height; ++y) {
      const uint32_t* const row = line.pixels + y * DivideUp(line.width, 4);
      for (int x = 0; x < line.width; ++x) {
        *input++ = line.levels[row[x / 4] >> (24 - 8 * (x % 4)) & 255];
      }
    }
    std::copy_n(model_->NoiseOf(line), NoiseCount(line.width, taps.height), input);
  }

  const auto add_product = [&](size_t index) {
    const int columns = matrices_[index].columns;
    layout.ForEachLine(job, [&](const Places& line) {
      const Places::Layer& own = line.layers[index];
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
    });
  };
  layout.ForEachLine(job, [](const Places& line) { return line.taps; });
  add_product(0);
  layout.ForEachLine(job, [](const Places& line) { return line.pool; });
  for (size_t index = kColumnLayer; index + 1 < layers.size(); ++index) {
    layout.ForEachLine(job, [&](const Places& line) {
      return Advance{
          line.layers[index].lstm, matrices_[index].at,
          SeenFrom(layers[index], layers[index + 1], line.layers[index + 1].source, line.steps)};
    });
  }
  add_product(layers.size() - 1);
  return job;
}

Job Plan::Forward(const NetworkLine& line) const {
  const Layout layout = Place({{line, {}}});
  Job job = WayForward({{line, {}}}, layout);
  job.output_at = Alarm();
  job.output_count = layout.inputs - Alarm();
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
void Plan::PassBack(size_t layer, const Layout& layout, Job& job) const {
  const std::vector<TessOclLayer>& layers = model_->layers();
  if (layer == 0) {
    return layout.ForEachLine(job, [](const Places& line) {
      return Unpool{line.pool, line.layers[kColumnLayer].back.at};
    });
  }
  const Matrix& matrix = matrices_[layer];
  const int inputs = InputsOf(layers[layer]);
  const Rows turned = {layout.turned[layer], Padded(inputs)};
  if (IsLstm(layers[layer].kind)) {
    const Rows recurrent = {RowAt(turned, matrix.columns), matrix.padded};
    job.waves.push_back({Transpose{layers[layer].rows,
                                   matrix.columns,
                                   {matrix.at + inputs * matrix.columns, matrix.columns},
                                   recurrent}});
    layout.ForEachLine(job, [&](const Places& line) {
      const Places::Layer& own = line.layers[layer];
      return Retrace{
          own.lstm, recurrent.at,
          SeenFrom(layers[layer], layers[layer + 1], line.layers[layer + 1].back, line.steps),
          own.feedback, own.carried};
    });
  }
  if (layer > first_learner_) {
    job.waves.push_back({Transpose{inputs, matrix.columns, {matrix.at, matrix.columns}, turned}});
    layout.ForEachLine(job, [&](const Places& line) {
      const Places::Layer& own = line.layers[layer];
      return Multiply{own.rows,
                      turned.stride,
                      layers[layer].rows,
                      {own.sums, matrix.columns},
                      1,
                      turned,
                      own.back,
                      0,
                      MatrixCount(layers[layer].kind),
                      matrix.padded};
    });
  }
}

// WeightMatrix::SumOuterTransposed for each line. The first of a sum goes straight into the state.
void Plan::FindGradients(size_t layer, const Layout& layout, bool adding, Job& job) const {
  const Matrix& matrix = matrices_[layer];
  const int inputs = model_->layers()[layer].columns;
  const int sum = 3 * plane_ + matrix.at;
  const Rows terms = {layout.gradients + matrix.at, plane_};
  int count = adding ? 0 : -1;
  Wave products;
  Wave biases;
  for (const Places& line : layout.lines) {
    const Places::Layer& own = line.layers[layer];
    const Rows errors = {own.sums, matrix.columns};
    const Rows gradients = {count < 0 ? sum : RowAt(terms, count), matrix.columns};
    products.emplace_back(Multiply{inputs,
                                   matrix.columns,
                                   own.rows,
                                   {own.source.at, 1},
                                   own.source.stride,
                                   errors,
                                   gradients,
                                   0,
                                   1,
                                   0});
    biases.emplace_back(SumRows{own.rows, matrix.columns, errors, RowAt(gradients, inputs), 0});
    ++count;
  }
  job.waves.push_back(std::move(products));
  job.waves.push_back(std::move(biases));
  if (count > 0) {
    job.waves.push_back({SumRows{count, matrix.size, terms, sum, 1}});
  }
}

void Plan::AddWayBack(const Layout& layout, const std::vector<TessOclUpdate>& updates, bool adding,
                      Job& job) const {
  for (size_t layer = matrices_.size(); layer-- > 0;) {
    if (matrices_[layer].size != 0 && layer >= first_learner_) {
      PassBack(layer, layout, job);
      FindGradients(layer, layout, adding, job);
    }
    AddUpdate(layer, updates, job);
  }
}

Job Plan::Backward(int width, const float* deltas,
                   const std::vector<TessOclUpdate>& updates) const {
  const Layout layout = Place({{{nullptr, nullptr, nullptr, width, 0, nullptr}, {}}});
  const Places& line = layout.lines[0];
  const size_t outputs = model_->outputs();
  const size_t stride = matrices_.back().columns;
  Job job;
  job.floats = layout.end;
  job.input_at = line.layers.back().sums;
  job.input.resize(line.steps * stride);
  for (int step = 0; step < line.steps; ++step) {
    std::copy_n(deltas + step * outputs, outputs, &job.input[step * stride]);
  }
  AddWayBack(layout, updates, /*adding=*/false, job);
  return job;
}

Job Plan::Learn(const std::vector<LabelledLine>& lines, const std::vector<TessOclUpdate>& updates,
                bool adding) const {
  const Layout layout = Place(lines);
  Job job = WayForward(lines, layout);
  layout.ForEachLine(job, [](const Places& line) { return Soften{line.text}; });
  layout.ForEachLine(job, [](const Places& line) { return Align{line.text}; });
  layout.ForEachLine(job, [](const Places& line) { return Compare{line.text}; });
  AddWayBack(layout, updates, adding, job);
  job.output_at = Alarm() + kPadding;
  job.output_count = layout.summaries_end - job.output_at;
  return job;
}

void Plan::ReadSummaries(const std::vector<float>& output,
                         const std::vector<LabelledLine>& lines) const {
  size_t at = 0;
  for (const LabelledLine& labelled : lines) {
    const size_t count = kSummaryFloats * model_->Steps(labelled.line.width);
    std::copy_n(&output[at], count, labelled.line.outputs);
    at += RoundUp(count, kPadding);
  }
}

size_t Plan::Floats(const std::vector<LabelledLine>& lines) const {
  return Place(lines).end;
}

void Plan::AddUpdate(size_t layer, const std::vector<TessOclUpdate>& updates, Job& job) const {
  if (!updates.empty() && matrices_[layer].size != 0) {
    const TessOclUpdate& update = updates[layer];
    job.waves.push_back({Update{matrices_[layer].at, matrices_[layer].size, plane_,
                                update.adam != 0 ? 1 : 0, update.rate, update.momentum, update.beta,
                                update.epsilon, Alarm(), Model::kMaxWeight}});
  }
}

Job Plan::Apply(std::vector<float> gradients, const std::vector<TessOclUpdate>& updates) const {
  Job job{0, 3 * plane_, std::move(gradients), {}, 0, 0};
  for (size_t layer = 0; layer < matrices_.size(); ++layer) {
    AddUpdate(layer, updates, job);
  }
  return job;
}

}  // namespace tessocl::training
