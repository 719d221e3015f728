// SPDX-License-Identifier: Apache-2.0
//
// Model is the module's copy of a network: its layers, its weights, and everything else that
// decides the bits of its outputs, such as the order in which Tesseract adds floats. It is one
// block of bytes, checked when it is made, so that it can be sent to a server.

#ifndef TESSOCL_NETWORK_MODEL_H_
#define TESSOCL_NETWORK_MODEL_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "tessocl/interface.h"
#include "tessocl/search.h"

namespace tessocl {

// How the caller sums the products of a float model.
enum class DotOrder : int32_t {
  kSequential,
  kEightLanes,
  kSixteenFused,
  kSequentialFused,
  kEightFused,
  kEightFusedTail,
  kEightPaired,
  kSixteenPlainTail,
  kFourPaired
};

// The products are dealt out to running sums, the lanes, as long as each lane gets one. The lanes
// are then folded into one sum, and the products that are left, the tail, are added to that.
struct DotRule {
  enum Fold { kFromTheLeft, kHalves, kNeighbours };

  DotOrder order;
  const char* name;
  size_t lanes;
  Fold fold;
  bool fused;
  bool fused_tail;
};

// By DotOrder. AVX has eight lanes, of which GCC may fuse all and Clang the tail. NEON pairs them,
// as SSE does its four. AVX-512 always fuses its sixteen, and the tail too if the compiler fuses at
// all.
constexpr std::array<DotRule, 9> kDotRules = {{
    {DotOrder::kSequential, "1", 1, DotRule::kFromTheLeft, false, false},
    {DotOrder::kEightLanes, "8", 8, DotRule::kFromTheLeft, false, false},
    {DotOrder::kSixteenFused, "16", 16, DotRule::kHalves, true, true},
    {DotOrder::kSequentialFused, "1f", 1, DotRule::kFromTheLeft, true, true},
    {DotOrder::kEightFused, "8f", 8, DotRule::kFromTheLeft, true, true},
    {DotOrder::kEightFusedTail, "8t", 8, DotRule::kFromTheLeft, false, true},
    {DotOrder::kEightPaired, "8p", 8, DotRule::kNeighbours, true, true},
    {DotOrder::kSixteenPlainTail, "16p", 16, DotRule::kHalves, true, false},
    {DotOrder::kFourPaired, "4p", 4, DotRule::kNeighbours, false, false},
}};

constexpr const DotRule& RuleOf(DotOrder order) {
  return kDotRules[static_cast<size_t>(order)];
}

constexpr size_t DotLanes(DotOrder order) {
  return RuleOf(order).lanes;
}

// How the running Tesseract rounds. ProbeHost finds that out when a model is opened.
struct HostRounding {
  DotOrder dot_order = DotOrder::kSequential;
  // The caller's expf is not the one that the kernels imitate. Lines then get the softmax's inputs,
  // and the caller's own softmax must be applied to each row.
  bool host_softmax = false;
  // The caller's compiler has fused the activations' interpolation, and the cell's update.
  bool fused = false;
};

class LineMaker;

// One text line; see arrays.h.
struct NetworkLine {
  const uint32_t* pixels;
  const float* levels;
  float* outputs;
  int32_t width;
  int32_t done;
  const float* noise;  // Null for the network's.
  // If it is not null, it stands for the pixels and the levels on a device.
  const LineMaker* maker = nullptr;
  // Likewise for the outputs. A line whose first level is 0 gets unranked steps.
  TessOclRank* ranks = nullptr;
  int32_t null_code = 0;
};

class Model;
using ModelPtr = std::shared_ptr<const Model>;

class Model {
 public:
  static constexpr size_t kMaxBytes = size_t{64} << 20;
  static constexpr int kMaxHeight = 256;
  static constexpr int kMaxUnits = 1024;
  static constexpr int kMaxOutputs = 16384;
  static constexpr float kMaxWeight = 1000;

  // Both throw Declined, with the reason, for a network that is malformed or beyond a limit.
  // ProbeHost gives the rounding.
  static ModelPtr FromNetwork(const TessOclNetwork& network, HostRounding rounding);
  static ModelPtr FromBytes(std::string bytes);

  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  const std::string& bytes() const { return bytes_; }
  // Hash(bytes()).
  const std::string& identity() const { return identity_; }

  // The same for models that differ only in their weights.
  std::string ShapeIdentity() const;
  // Its pointers lead into bytes(). It has no arithmetic.
  const TessOclNetwork& network() const { return network_; }
  const std::vector<TessOclLayer>& layers() const { return layers_; }
  const HostRounding& rounding() const { return rounding_; }
  bool integer() const { return network_.integer != 0; }
  size_t outputs() const { return static_cast<size_t>(layers_.back().rows); }

  // The positions in a column after the max-pool.
  size_t ColumnSteps() const { return static_cast<size_t>(network_.height / layers_[1].y); }

  // Whether a line may have that width, given noise for it.
  bool Fits(int32_t width) const;
  // Whether a line of that width can go to a device. The rest holds for those that can.
  bool Takes(int32_t width) const;
  // Likewise, with its levels and with the noise that it may have of its own.
  bool Takes(const NetworkLine& line) const;
  const float* NoiseOf(const NetworkLine& line) const {
    return line.noise != nullptr ? line.noise : network_.noise;
  }
  size_t Steps(int32_t width) const { return static_cast<size_t>(width / layers_[1].x); }
  size_t PixelBytes(int32_t width) const;
  size_t OutputBytes(int32_t width) const { return Steps(width) * outputs() * sizeof(float); }
  // Weights times time steps, as in the table's expect_lines.
  double Work(int32_t width) const { return weights_ * static_cast<double>(Steps(width)); }

 private:
  explicit Model(std::string bytes);

  std::string bytes_;
  std::string identity_;
  TessOclNetwork network_{};
  std::vector<TessOclLayer> layers_;
  HostRounding rounding_;
  double weights_ = 0;
};

constexpr size_t kGreyLevels = 256;

// Whether a line's levels are within what the model's arithmetic allows: whole numbers up to 127 in
// magnitude for an integer model, else finite and moderate.
bool LevelsAreValid(const Model& model, const float* levels);

// How many taps of the convolution fall outside a line.
constexpr int32_t NoiseCount(int32_t width, int32_t height) {
  return 6 * width + 6 * height - 4;
}

// Convolve::Forward draws them in raster order: 5 at a corner, 3 along an edge.
constexpr size_t DrawsBefore(size_t x, size_t y, size_t width, size_t height) {
  const size_t above = y == 0 ? 0 : 3 * width + 6 * y - 2;
  return above + (x == 0 ? 0 : y == 0 || y == height - 1 ? 3 * x + 2 : 3);
}

constexpr bool IsLstm(int32_t kind) {
  return kind == TESSOCL_COLUMN_LSTM || kind == TESSOCL_LSTM || kind == TESSOCL_REVERSED_LSTM;
}

constexpr int MatrixCount(int32_t kind) {
  return IsLstm(kind) ? 4 : kind == TESSOCL_MAXPOOL ? 0 : 1;
}

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_MODEL_H_
