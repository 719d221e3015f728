// SPDX-License-Identifier: Apache-2.0

#include "network/twin.h"

#include <algorithm>
#include <cmath>

#include "network/arithmetic.h"
#include "network/ranks.h"

namespace tessocl {
namespace {

using Values = std::vector<float>;

// One row of a matrix times `inputs`, with its bias.
float Product(const Model& model, const TessOclLayer& layer, int matrix, size_t row,
              const float* inputs) {
  const auto columns = static_cast<size_t>(layer.columns);
  if (!model.integer()) {
    const float* weights = static_cast<const float*>(layer.weights[matrix]) + row * (columns + 1);
    return Dot(model.rounding().dot_order, weights, inputs, columns) + weights[columns];
  }
  const int8_t* weights = static_cast<const int8_t*>(layer.weights[matrix]) + row * (columns + 1);
  int sum = 127 * weights[columns];
  for (size_t i = 0; i < columns; ++i) {
    sum += weights[i] * static_cast<int>(inputs[i]);
  }
  return static_cast<float>(sum) * layer.scales[matrix][row];
}

// What the next layer sees of an activation.
float HandOn(const Model& model, float value) {
  if (!model.integer()) {
    return value;
  }
  const auto size = static_cast<int>(std::trunc(std::fabs(value * 127) + 0.5F));
  return static_cast<float>(value < 0 ? -size : size);
}

// Pixel by pixel in raster order.
Values Convolve(const Model& model, const NetworkLine& line) {
  const TessOclLayer& layer = model.layers()[0];
  const int height = model.network().height;
  const int row_words = (line.width + 3) / 4;
  const float* noise = model.NoiseOf(line);
  const auto tap = [&](int x, int y) {
    if (x < 0 || x >= line.width || y < 0 || y >= height) {
      return *noise++;
    }
    return line.levels[(line.pixels[y * row_words + x / 4] >> (24 - 8 * (x % 4))) & 255];
  };
  Values features;
  for (int pixel = 0; pixel < line.width * height; ++pixel) {
    std::array<float, 9> window{};
    for (int i = 0; i < 9; ++i) {
      window[i] = tap(pixel % line.width + i / 3 - 1, pixel / line.width + i % 3 - 1);
    }
    for (int row = 0; row < layer.rows; ++row) {
      features.push_back(HandOn(model, Tanh(model.network(), model.rounding().fused,
                                            Product(model, layer, 0, row, window.data()))));
    }
  }
  return features;
}

Values Pool(const Model& model, int width, const Values& features) {
  const TessOclLayer& pool = model.layers()[1];
  const auto depth = static_cast<size_t>(model.layers()[0].rows);
  Values pooled;
  for (int left = 0; left + pool.x <= width; left += pool.x) {
    for (int top = 0; top + pool.y <= model.network().height; top += pool.y) {
      for (size_t feature = 0; feature < depth; ++feature) {
        float best = -HUGE_VALF;
        for (int i = 0; i < pool.x * pool.y; ++i) {
          const int pixel = (top + i / pool.x) * width + left + i % pool.x;
          best = std::max(best, features[pixel * depth + feature]);
        }
        pooled.push_back(best);
      }
    }
  }
  return pooled;
}

// Returns the output of every step of one sequence.
Values RunLstm(const Model& model, const TessOclLayer& layer, const float* inputs, size_t steps) {
  const auto units = static_cast<size_t>(layer.rows);
  const size_t depth = layer.columns - units;
  Values outputs(steps * units);
  Values cells(units);
  Values row(layer.columns);
  for (size_t count = 0; count < steps; ++count) {
    const size_t step = layer.kind == TESSOCL_REVERSED_LSTM ? steps - 1 - count : count;
    std::copy_n(inputs + step * depth, depth, row.data());
    for (size_t unit = 0; unit < units; ++unit) {
      std::array<float, 4> gates{};
      for (int gate = 0; gate < 4; ++gate) {
        gates[gate] = Product(model, layer, gate, unit, row.data());
      }
      outputs[step * units + unit] = HandOn(model, AdvanceCell(model, gates, cells[unit]));
    }
    std::copy_n(&outputs[step * units], units, &row[depth]);
  }
  return outputs;
}

Values SummariseColumns(const Model& model, size_t steps, const Values& pooled) {
  const TessOclLayer& layer = model.layers()[2];
  Values summaries;
  for (size_t step = 0; step < steps; ++step) {
    const Values column =
        RunLstm(model, layer, &pooled[step * (pooled.size() / steps)], model.ColumnSteps());
    summaries.insert(summaries.end(), column.end() - layer.rows, column.end());
  }
  return summaries;
}

}  // namespace

LayerTrace RunLineOnHost(const Model& model, const NetworkLine& line) {
  const size_t steps = model.Steps(line.width);
  const std::vector<TessOclLayer>& layers = model.layers();
  LayerTrace trace = {Pool(model, line.width, Convolve(model, line))};
  trace.push_back(SummariseColumns(model, steps, trace.back()));
  for (size_t index = 3; index + 1 < layers.size(); ++index) {
    trace.push_back(RunLstm(model, layers[index], trace.back().data(), steps));
  }
  for (size_t step = 0; step < steps; ++step) {
    std::vector<float> outputs(model.outputs());
    for (size_t row = 0; row < model.outputs(); ++row) {
      outputs[row] =
          Product(model, layers.back(), 0, row, &trace.back()[step * layers.back().columns]);
    }
    if (!model.rounding().host_softmax) {
      Softmax(outputs.data(), outputs.size());
    }
    DeliverStep(line, step, outputs.data(), outputs.size());
  }
  return trace;
}

}  // namespace tessocl
