// SPDX-License-Identifier: Apache-2.0

#include "training/plan.h"

#include <algorithm>
#include <utility>

#include "runtime/bytes.h"

namespace tessocl::training {
namespace {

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

Job Plan::WayForward(const std::vector<LabelledLine>& lines, const Layout& layout) const {
  const std::vector<TessOclLayer>& layers = model().layers();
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
    std::copy_n(model().NoiseOf(line), NoiseCount(line.width, taps.height), input);
  }

  const auto add_product = [&](size_t index) {
    const int columns = matrices()[index].columns;
    layout.ForEachLine(job, [&](const Places& line) {
      const Places::Layer& own = line.layers[index];
      return Multiply{own.rows,
                      columns,
                      layers[index].columns,
                      own.source,
                      1,
                      {matrices()[index].at, columns},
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
          line.layers[index].lstm, matrices()[index].at,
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
  const size_t outputs = model().outputs();
  for (size_t step = 0; step < model().Steps(line.width); ++step) {
    std::copy_n(&output[kPadding + step * matrices().back().columns], outputs,
                line.outputs + step * outputs);
  }
  return output[0] == 0;
}

// Finds the errors of a layer's sums, and of its inputs if the layer before it learns.
void Plan::PassBack(size_t layer, const Layout& layout, Job& job) const {
  const std::vector<TessOclLayer>& layers = model().layers();
  if (layer == 0) {
    return layout.ForEachLine(job, [](const Places& line) {
      return Unpool{line.pool, line.layers[kColumnLayer].back.at};
    });
  }
  const Matrix& matrix = matrices()[layer];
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
  const Matrix& matrix = matrices()[layer];
  const int inputs = model().layers()[layer].columns;
  const int sum = 3 * plane() + matrix.at;
  const Rows terms = {layout.gradients + matrix.at, plane()};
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
  const size_t earlier_waves = job.waves.size();
  for (size_t layer = matrices().size(); layer-- > 0;) {
    if (matrices()[layer].size != 0 && layer >= first_learner_) {
      PassBack(layer, layout, job);
      FindGradients(layer, layout, adding, job);
    }
    AddUpdate(layer, updates, job);
  }
  job.later_waves = job.waves.size() - earlier_waves;
}

Job Plan::Backward(int width, const float* deltas,
                   const std::vector<TessOclUpdate>& updates) const {
  const Layout layout = Place({{{nullptr, nullptr, nullptr, width, 0, nullptr}, {}}});
  const Places& line = layout.lines[0];
  const size_t outputs = model().outputs();
  const size_t stride = matrices().back().columns;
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
    const size_t count = kSummaryFloats * model().Steps(labelled.line.width);
    std::copy_n(&output[at], count, labelled.line.outputs);
    at += RoundUp(count, kPadding);
  }
}

size_t Plan::Floats(const std::vector<LabelledLine>& lines) const {
  return Place(lines).end;
}

void Plan::AddUpdate(size_t layer, const std::vector<TessOclUpdate>& updates, Job& job) const {
  if (!updates.empty() && matrices()[layer].size != 0) {
    const TessOclUpdate& update = updates[layer];
    job.waves.push_back({Update{matrices()[layer].at, matrices()[layer].size, plane(),
                                update.adam != 0 ? 1 : 0, update.rate, update.momentum, update.beta,
                                update.epsilon, Alarm(), Model::kMaxWeight}});
  }
}

Job Plan::Apply(std::vector<float> gradients, const std::vector<TessOclUpdate>& updates) const {
  Job job{0, 3 * plane(), std::move(gradients), {}, 0, 0};
  for (size_t layer = 0; layer < matrices().size(); ++layer) {
    AddUpdate(layer, updates, job);
  }
  return job;
}

}  // namespace tessocl::training
