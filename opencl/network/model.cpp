// SPDX-License-Identifier: Apache-2.0
//
// The block holds a Header, a LayerHeader for each layer, both activation tables, the noise, and
// then each matrix followed by its scales. Every part starts at a multiple of four bytes.

#include "network/model.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/bytes.h"
#include "runtime/errors.h"

namespace tessocl {
namespace {

constexpr int kMaxLayers = 16;
constexpr int kMaxPool = 8;
constexpr size_t kTableSize = TESSOCL_ACTIVATION_TABLE_SIZE;

// Within these and kMaxWeight, no sum overflows the index that stock's activations make of it.
constexpr float kMaxScale = 0.06F;
constexpr float kMaxLevel = 1024;

struct Header {
  int32_t integer;
  int32_t height;
  int32_t layer_count;
  int32_t noise_count;
  int32_t dot_order;
  int32_t host_softmax;
  int32_t fused;
};

struct LayerHeader {
  int32_t kind;
  int32_t x;
  int32_t y;
  int32_t rows;
  int32_t columns;
};

bool Within(int32_t value, int32_t low, int32_t high) {
  return value >= low && value <= high;
}

size_t WeightCount(const TessOclLayer& layer) {
  return static_cast<size_t>(layer.rows) * (static_cast<size_t>(layer.columns) + 1);
}

void CheckSizes(const TessOclNetwork& network) {
  Require(Within(network.layer_count, 4, kMaxLayers),
          "the network has an unsupported number of layers");
  Require(Within(network.height, 2, Model::kMaxHeight), "the network has an unsupported height");
  Require(network.noise_count >= 0, "the network's noise has a negative length");
}

bool KindBelongsAt(int32_t kind, int32_t index, int32_t count) {
  switch (index) {
    case 0:
      return kind == TESSOCL_CONVOLUTION;
    case 1:
      return kind == TESSOCL_MAXPOOL;
    case 2:
      return kind == TESSOCL_COLUMN_LSTM;
    default:
      return index == count - 1 ? kind == TESSOCL_SOFTMAX
                                : kind == TESSOCL_LSTM || kind == TESSOCL_REVERSED_LSTM;
  }
}

void CheckShape(const TessOclNetwork& network) {
  int32_t inputs = 9;
  for (int32_t index = 0; index < network.layer_count; ++index) {
    const TessOclLayer& layer = network.layers[index];
    Require(KindBelongsAt(layer.kind, index, network.layer_count),
            "the network's layers come in an unsupported order");
    if (layer.kind == TESSOCL_MAXPOOL) {
      Require(
          Within(layer.x, 1, kMaxPool) && Within(layer.y, 1, std::min(kMaxPool, network.height)),
          "the network's max-pool has an unsupported size");
      continue;
    }
    Require(layer.kind != TESSOCL_CONVOLUTION || (layer.x == 3 && layer.y == 3),
            "the network's convolution is not 3 by 3");
    Require(Within(layer.rows, 1,
                   layer.kind == TESSOCL_SOFTMAX ? Model::kMaxOutputs : Model::kMaxUnits),
            "a layer of the network has too many outputs, or none");
    Require(layer.columns == inputs + (IsLstm(layer.kind) ? layer.rows : 0),
            "the network's layers do not fit together");
    inputs = layer.rows;
  }
}

bool AllWithin(const float* values, size_t count, float limit) {
  return std::all_of(values, values + count,
                     [=](float value) { return std::fabs(value) <= limit; });
}

bool InputsAreValid(bool integer, const float* values, size_t count) {
  return AllWithin(values, count, integer ? 127 : kMaxLevel) &&
         (!integer || std::all_of(values, values + count, [](float value) {
           return value == static_cast<float>(static_cast<int>(value));
         }));
}

// The kernels pool before they apply tanh, which is right only if interpolation never falls.
bool TableRises(const float* table) {
  const auto falls = [](float low, float high) { return high < low || low + (high - low) > high; };
  return AllWithin(table, kTableSize, 1) && table[0] >= 0 &&
         std::adjacent_find(table, table + kTableSize, falls) == table + kTableSize;
}

void CheckMatrix(bool integer, const TessOclLayer& layer, int matrix) {
  constexpr const char* kReason = "a weight of the network is out of range";
  if (integer) {
    // Stock's instruction sets disagree about -128.
    const std::string_view weights(static_cast<const char*>(layer.weights[matrix]),
                                   WeightCount(layer));
    Require(weights.find('\x80') == std::string_view::npos, kReason);
    Require(AllWithin(layer.scales[matrix], layer.rows, kMaxScale), kReason);
  } else {
    Require(AllWithin(static_cast<const float*>(layer.weights[matrix]), WeightCount(layer),
                      Model::kMaxWeight),
            kReason);
  }
}

void Append(std::string& block, const void* data, size_t bytes) {
  Require(bytes <= Model::kMaxBytes - block.size(), "the network is too large");
  block.append(static_cast<const char*>(data), bytes);
  block.resize(RoundUp(block.size(), sizeof(float)));
}

class Reader {
 public:
  explicit Reader(std::string_view block) : rest_(block) {}

  template <typename T>
  const T* Take(size_t count) {
    Require(count <= rest_.size() / sizeof(T), "the model is cut short");
    const auto* const part = reinterpret_cast<const T*>(rest_.data());
    rest_.remove_prefix(std::min(rest_.size(), RoundUp(count * sizeof(T), sizeof(float))));
    return part;
  }

  bool at_end() const { return rest_.empty(); }

 private:
  std::string_view rest_;
};

}  // namespace

ModelPtr Model::FromNetwork(const TessOclNetwork& network, HostRounding rounding) {
  CheckSizes(network);
  CheckShape(network);
  const bool integer = network.integer != 0;
  const Header header = {integer ? 1 : 0,
                         network.height,
                         network.layer_count,
                         network.noise_count,
                         static_cast<int32_t>(integer ? DotOrder::kSequential : rounding.dot_order),
                         rounding.host_softmax ? 1 : 0,
                         rounding.fused ? 1 : 0};
  const std::vector<TessOclLayer> layers(network.layers, network.layers + network.layer_count);
  std::string block;
  Append(block, &header, sizeof header);
  for (const TessOclLayer& layer : layers) {
    const LayerHeader sizes = {layer.kind, layer.x, layer.y, layer.rows, layer.columns};
    Append(block, &sizes, sizeof sizes);
  }
  Append(block, network.tanh_table, kTableSize * sizeof(float));
  Append(block, network.logistic_table, kTableSize * sizeof(float));
  Append(block, network.noise, network.noise_count * sizeof(float));
  for (const TessOclLayer& layer : layers) {
    for (int matrix = 0; matrix < MatrixCount(layer.kind); ++matrix) {
      Append(block, layer.weights[matrix], WeightCount(layer) * (integer ? 1 : sizeof(float)));
      if (integer) {
        Append(block, layer.scales[matrix], layer.rows * sizeof(float));
      }
    }
  }
  return FromBytes(std::move(block));
}

ModelPtr Model::FromBytes(std::string bytes) {
  Require(bytes.size() <= kMaxBytes, "the network is too large");
  return ModelPtr(new Model(std::move(bytes)));
}

Model::Model(std::string bytes) : bytes_(std::move(bytes)), identity_(Hash(BytesOf(bytes_))) {
  Reader reader(bytes_);
  const Header header = *reader.Take<Header>(1);
  Require(Within(header.dot_order, 0, kDotRules.size() - 1),
          "the model's order of summing is unknown");
  rounding_ = {static_cast<DotOrder>(header.dot_order), header.host_softmax != 0,
               header.fused != 0};
  network_.integer = header.integer;
  network_.height = header.height;
  network_.layer_count = header.layer_count;
  network_.noise_count = header.noise_count;
  CheckSizes(network_);
  for (int32_t index = 0; index < header.layer_count; ++index) {
    const LayerHeader sizes = *reader.Take<LayerHeader>(1);
    layers_.push_back({sizes.kind, sizes.x, sizes.y, sizes.rows, sizes.columns, {}, {}});
  }
  network_.layers = layers_.data();
  CheckShape(network_);

  network_.tanh_table = reader.Take<float>(kTableSize);
  network_.logistic_table = reader.Take<float>(kTableSize);
  Require(TableRises(network_.tanh_table) && TableRises(network_.logistic_table),
          "an activation table does not rise from 0 to 1");
  network_.noise = reader.Take<float>(header.noise_count);
  Require(InputsAreValid(integer(), network_.noise, header.noise_count),
          "the network's noise is out of range");

  for (TessOclLayer& layer : layers_) {
    for (int matrix = 0; matrix < MatrixCount(layer.kind); ++matrix) {
      if (integer()) {
        layer.weights[matrix] = reader.Take<int8_t>(WeightCount(layer));
        layer.scales[matrix] = reader.Take<float>(layer.rows);
      } else {
        layer.weights[matrix] = reader.Take<float>(WeightCount(layer));
      }
      CheckMatrix(integer(), layer, matrix);
      weights_ += static_cast<double>(WeightCount(layer));
    }
  }
  Require(reader.at_end(), "the model has bytes after its end");
}

std::string Model::ShapeIdentity() const {
  return Hash({bytes_.data(), static_cast<size_t>(static_cast<const char*>(layers_[0].weights[0]) -
                                                  bytes_.data())});
}

bool Model::Fits(int32_t width) const {
  return Within(width, std::max(layers_[1].x, 2), TESSOCL_MAX_SIDE);
}

bool Model::Takes(int32_t width) const {
  return Fits(width) && NoiseCount(width, network_.height) <= network_.noise_count;
}

bool Model::Takes(const NetworkLine& line) const {
  if (line.maker != nullptr) {
    return Takes(line.width);
  }
  return LevelsAreValid(*this, line.levels) &&
         (line.noise == nullptr
              ? Takes(line.width)
              : Fits(line.width) &&
                    InputsAreValid(integer(), line.noise, NoiseCount(line.width, network_.height)));
}

size_t Model::PixelBytes(int32_t width) const {
  return RoundUp(width, sizeof(uint32_t)) * network_.height;
}

bool LevelsAreValid(const Model& model, const float* levels) {
  return InputsAreValid(model.integer(), levels, kGreyLevels);
}

}  // namespace tessocl
