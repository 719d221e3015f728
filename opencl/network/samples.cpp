// SPDX-License-Identifier: Apache-2.0

#include "network/samples.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <random>

#include "network/arithmetic.h"

namespace tessocl {
namespace {

// Draws a network's numbers, and keeps them until the model has copied them.
class Supply {
 public:
  Supply(bool integer, uint32_t seed) : integer_(integer), random_(seed) {}

  std::vector<float> Inputs(size_t count) {
    std::vector<float> values = Floats(count, -1, 1);
    for (float& value : values) {
      value = integer_ ? std::round(127 * value) : value;
    }
    return values;
  }

  // The sums come out at a few units, so that the activations neither idle nor all saturate.
  TessOclLayer Layer(int32_t kind, int rows, int inputs) {
    TessOclLayer layer = {kind, 3, 3, rows, inputs + (IsLstm(kind) ? rows : 0), {}, {}};
    const size_t count = static_cast<size_t>(rows) * (layer.columns + 1);
    const float size =
        (kind == TESSOCL_SOFTMAX ? 100.0F : 5.0F) / std::sqrt(static_cast<float>(layer.columns));
    for (int matrix = 0; matrix < MatrixCount(kind); ++matrix) {
      if (integer_) {
        const std::vector<float> weights = Inputs(count);
        const float scale = size / (127 * 127);
        layer.weights[matrix] = bytes_.emplace_back(weights.begin(), weights.end()).data();
        layer.scales[matrix] = floats_.emplace_back(Floats(rows, scale / 2, scale * 2)).data();
      } else {
        layer.weights[matrix] = floats_.emplace_back(Floats(count, -size, size)).data();
      }
    }
    return layer;
  }

 private:
  std::vector<float> Floats(size_t count, float low, float high) {
    std::uniform_real_distribution<float> range(low, high);
    std::vector<float> values(count);
    std::generate(values.begin(), values.end(), [&] { return range(random_); });
    return values;
  }

  bool integer_;
  std::mt19937 random_;
  std::deque<std::vector<int8_t>> bytes_;
  std::deque<std::vector<float>> floats_;
};

}  // namespace

ModelPtr SampleModel(const SampleShape& shape, uint32_t seed) {
  Supply supply(shape.integer, seed);
  std::vector<TessOclLayer> layers = {
      supply.Layer(TESSOCL_CONVOLUTION, shape.features, 9),
      {TESSOCL_MAXPOOL, shape.pool_x, shape.pool_y, 0, 0, {}, {}},
      supply.Layer(TESSOCL_COLUMN_LSTM, shape.column_units, shape.features)};
  for (const int units : shape.line_units) {
    layers.push_back(supply.Layer(units < 0 ? TESSOCL_REVERSED_LSTM : TESSOCL_LSTM, std::abs(units),
                                  layers.back().rows));
  }
  layers.push_back(supply.Layer(TESSOCL_SOFTMAX, shape.outputs, layers.back().rows));

  const std::vector<float> noise = supply.Inputs(NoiseCount(shape.max_width, shape.height));
  std::vector<float> tanh;
  std::vector<float> logistic;
  for (int i = 0; i < TESSOCL_ACTIVATION_TABLE_SIZE; ++i) {
    tanh.push_back(static_cast<float>(std::tanh(i / 256.0)));
    logistic.push_back(static_cast<float>(1 / (1 + std::exp(-i / 256.0))));
  }
  return Model::FromNetwork({shape.integer ? 1 : 0,
                             shape.height,
                             static_cast<int32_t>(layers.size()),
                             static_cast<int32_t>(noise.size()),
                             layers.data(),
                             noise.data(),
                             tanh.data(),
                             logistic.data(),
                             {}},
                            shape.rounding);
}

SampleLines::SampleLines(const Model& model, const std::vector<int>& widths, uint32_t seed) {
  Supply supply(model.integer(), seed);
  std::mt19937 random(seed);
  for (const int width : widths) {
    std::vector<uint32_t>& pixels =
        pixels_.emplace_back(model.PixelBytes(width) / sizeof(uint32_t));
    std::generate(pixels.begin(), pixels.end(), std::ref(random));
    lines_.push_back({pixels.data(), levels_.emplace_back(supply.Inputs(kGreyLevels)).data(),
                      outputs_.emplace_back(model.Steps(width) * model.outputs()).data(), width, 0,
                      nullptr});
  }
}

void SampleLines::DrawNoise(const Model& model, uint32_t seed) {
  Supply supply(model.integer(), seed);
  for (NetworkLine& line : lines_) {
    line.noise =
        noise_.emplace_back(supply.Inputs(NoiseCount(line.width, model.network().height))).data();
  }
}

void SampleLines::Rank(const Model& model) {
  outputs_.clear();
  for (NetworkLine& line : lines_) {
    line.outputs = nullptr;
    line.ranks = ranks_.emplace_back(model.Steps(line.width)).data();
    line.null_code = static_cast<int32_t>(model.outputs()) - 1;
  }
}

std::vector<std::vector<uint32_t>> SampleLines::OutputBits() const {
  std::vector<std::vector<uint32_t>> bits;
  for (const std::vector<TessOclRank>& ranks : ranks_) {
    std::vector<uint32_t>& own = bits.emplace_back();
    for (const TessOclRank& rank : ranks) {
      own.insert(own.end(), {rank.best, rank.second, BitsOf(rank.best_probability),
                             BitsOf(rank.second_probability), BitsOf(rank.null_probability)});
    }
  }
  for (const std::vector<float>& outputs : outputs_) {
    std::transform(outputs.begin(), outputs.end(), bits.emplace_back(outputs.size()).begin(),
                   BitsOf);
  }
  return bits;
}

}  // namespace tessocl
