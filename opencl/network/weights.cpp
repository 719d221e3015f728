// SPDX-License-Identifier: Apache-2.0

#include "network/weights.h"

#include <cstring>

#include "network/arithmetic.h"
#include "runtime/bytes.h"

namespace tessocl {
namespace {

constexpr size_t kAlignment = 16;  // Words in the widest vector.

class Packer {
 public:
  Packer(const Model& model, size_t lanes) : model_(model), lanes_(lanes) {}

  PackedModel Pack() && {
    const TessOclNetwork& network = model_.network();
    words_ = PackTables(network);
    Add(ExpPowers().data(), sizeof ExpPowers());
    ModelLayout layout;
    layout.noise_offset = Add(network.noise, network.noise_count * sizeof(float));
    for (const TessOclLayer& layer : model_.layers()) {
      layout.layers.push_back(layer.kind == TESSOCL_CONVOLUTION ? AddConvolution(layer)
                              : layer.kind == TESSOCL_MAXPOOL
                                  ? layout.layers.back()
                                  : AddMatrix(layer, layout.layers.back()));
    }
    return {std::move(layout), std::move(words_)};
  }

 private:
  size_t Reserve(size_t count) {
    const size_t offset = words_.size();
    words_.resize(offset + RoundUp(count, kAlignment));
    return offset;
  }

  size_t Add(const void* data, size_t bytes) {
    const size_t offset = Reserve(bytes / sizeof(uint32_t));
    std::memcpy(words_.data() + offset, data, bytes);
    return offset;
  }

  LayerLayout GivingRows(size_t units) const {
    LayerLayout layout;
    layout.output_stride = RoundUp(units, kUnitPadding) / (model_.integer() ? 4 : 1);
    // Zeros would change where a float sum's tail begins.
    layout.output_words = model_.integer() ? layout.output_stride : units;
    return layout;
  }

  LayerLayout AddConvolution(const TessOclLayer& layer) {
    constexpr size_t kColumns = 10;
    const auto rows = static_cast<size_t>(layer.rows);
    LayerLayout layout = GivingRows(rows);
    layout.offset = Reserve(RoundUp(rows, kUnitPadding) * (kColumns + 1));
    for (size_t row = 0; row < rows; ++row) {
      uint32_t* const first = &words_[layout.offset + row / 16 * 16 * (kColumns + 1) + row % 16];
      for (size_t column = 0; column < kColumns; ++column) {
        const size_t index = row * kColumns + column;
        first[16 * column] =
            BitsOf(model_.integer()
                       ? static_cast<float>(static_cast<const int8_t*>(layer.weights[0])[index] *
                                            (column + 1 == kColumns ? 127 : 1))
                       : static_cast<const float*>(layer.weights[0])[index]);
      }
      first[16 * kColumns] = BitsOf(model_.integer() ? layer.scales[0][row] : 1);
    }
    return layout;
  }

  // One row as its bias, its scale and its weights, with the recurrent ones after the inputs'
  // words.
  void ReadRow(const TessOclLayer& layer, const LayerLayout& layout, int matrix, size_t row,
               std::vector<uint32_t>& words) const {
    const auto columns = static_cast<size_t>(layer.columns);
    if (model_.integer()) {
      const int8_t* source =
          static_cast<const int8_t*>(layer.weights[matrix]) + row * (columns + 1);
      const size_t inputs = columns - (IsLstm(layer.kind) ? layer.rows : 0);
      words[0] = static_cast<uint32_t>(127 * source[columns]);
      words[1] = BitsOf(layer.scales[matrix][row]);
      std::memcpy(&words[2], source, inputs);
      std::memcpy(words.data() + 2 + layout.input_words, source + inputs, columns - inputs);
    } else {
      const float* source = static_cast<const float*>(layer.weights[matrix]) + row * (columns + 1);
      words[0] = BitsOf(source[columns]);
      std::memcpy(&words[2], source, columns * sizeof(float));
    }
  }

  LayerLayout AddMatrix(const TessOclLayer& layer, const LayerLayout& before) {
    const auto rows = static_cast<size_t>(layer.rows);
    const bool lstm = IsLstm(layer.kind);
    LayerLayout layout = GivingRows(rows);
    layout.input_stride = before.output_stride;
    layout.input_words = before.output_words;
    layout.blocks = lstm ? RoundUp(rows, kUnitPadding) / lanes_ : DivideUp(rows, 4 * lanes_);
    const size_t line_words = layout.blocks * 4 * lanes_;
    if (!lstm) {
      layout.output_stride = line_words;
      layout.output_words = rows;
    }
    std::vector<uint32_t> words(2 + layout.input_words + (lstm ? layout.output_words : 0));
    layout.offset = Reserve(words.size() * line_words);
    for (int matrix = 0; matrix < MatrixCount(layer.kind); ++matrix) {
      for (size_t row = 0; row < rows; ++row) {
        ReadRow(layer, layout, matrix, row, words);
        const size_t place = lstm ? (row / lanes_ * 4 + matrix) * lanes_ + row % lanes_ : row;
        for (size_t line = 0; line < words.size(); ++line) {
          words_[layout.offset + line * line_words + place] = words[line];
        }
      }
    }
    return layout;
  }

  const Model& model_;
  size_t lanes_;
  std::vector<uint32_t> words_;
};

}  // namespace

std::vector<uint32_t> PackTables(const TessOclNetwork& network) {
  std::vector<uint32_t> words;
  for (const float* const table : {network.tanh_table, network.logistic_table}) {
    for (int i = 0; i + 1 < TESSOCL_ACTIVATION_TABLE_SIZE; ++i) {
      words.insert(words.end(), {BitsOf(table[i]), BitsOf(table[i + 1] - table[i])});
    }
    words.insert(words.end(), {BitsOf(1), BitsOf(0)});
  }
  return words;
}

PackedModel Pack(const Model& model, size_t lanes) {
  return Packer(model, lanes).Pack();
}

}  // namespace tessocl
