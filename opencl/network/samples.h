// SPDX-License-Identifier: Apache-2.0
//
// Makes up networks and text lines from a seed, for the self-test, the profile and the tests.

#ifndef TESSOCL_NETWORK_SAMPLES_H_
#define TESSOCL_NETWORK_SAMPLES_H_

#include <cstdint>
#include <vector>

#include "network/model.h"

namespace tessocl {

// The default is the shape of the common English model.
struct SampleShape {
  bool integer = true;
  int height = 36;
  int features = 16;
  int column_units = 48;
  std::vector<int> line_units = {96, -96, 192};  // Negative for a reversed layer.
  int outputs = 111;
  HostRounding rounding;
  int max_width = 4000;
  int pool_x = 3;
  int pool_y = 3;
};

ModelPtr SampleModel(const SampleShape& shape, uint32_t seed);

// Lines of noise, with the memory for their outputs.
class SampleLines {
 public:
  SampleLines(const Model& model, const std::vector<int>& widths, uint32_t seed);
  SampleLines(const SampleLines&) = delete;
  SampleLines& operator=(const SampleLines&) = delete;

  // Gives each line noise of its own.
  void DrawNoise(const Model& model, uint32_t seed);
  // Has each line ask for ranks.
  void Rank(const Model& model);

  std::vector<NetworkLine>& lines() { return lines_; }
  // The bits of the outputs or the ranks, line by line.
  std::vector<std::vector<uint32_t>> OutputBits() const;

 private:
  std::vector<std::vector<uint32_t>> pixels_;
  std::vector<std::vector<float>> levels_;
  std::vector<std::vector<float>> noise_;
  std::vector<std::vector<float>> outputs_;
  std::vector<std::vector<TessOclRank>> ranks_;
  std::vector<NetworkLine> lines_;
};

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_SAMPLES_H_
