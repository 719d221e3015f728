// SPDX-License-Identifier: Apache-2.0
//
// Rearranges a model's tables and weights into the one buffer that the kernels read.
// oclkernels/products.cl describes the layout of a matrix.

#ifndef TESSOCL_NETWORK_WEIGHTS_H_
#define TESSOCL_NETWORK_WEIGHTS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "network/model.h"

namespace tessocl {

// A layer's place in the model's buffer, and the rows that it takes and gives. All are in words.
struct LayerLayout {
  size_t offset = 0;
  size_t blocks = 0;
  size_t input_stride = 0;
  size_t input_words = 0;  // Those of a row that count.
  size_t output_stride = 0;
  size_t output_words = 0;
};

struct ModelLayout {
  size_t noise_offset = 0;
  std::vector<LayerLayout> layers;  // One for each of the model's.
};

struct PackedModel {
  ModelLayout layout;
  std::vector<uint32_t> words;
};

// Every layer's outputs are padded to this many with zeros.
constexpr size_t kUnitPadding = 16;

// What a model's buffer starts with.
std::vector<uint32_t> PackTables(const TessOclNetwork& network);

// `lanes` is the variant's.
PackedModel Pack(const Model& model, size_t lanes);

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_WEIGHTS_H_
