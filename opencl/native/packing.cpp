// SPDX-License-Identifier: Apache-2.0

#include "native/packing.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "network/arithmetic.h"
#include "runtime/bytes.h"

namespace tessocl::native {
namespace {

// Folding in halves joins neighbours too, if the lanes come with their numbers' bits reversed.
uint32_t LaneAt(const DotRule& rule, uint32_t turn) {
  if (rule.fold != DotRule::kHalves) {
    return turn;
  }
  uint32_t lane = 0;
  for (size_t bit = 1; bit < rule.lanes; bit *= 2) {
    lane = 2 * lane + ((turn & bit) != 0 ? 1 : 0);
  }
  return lane;
}

// In a tree, as many branches end at a leaf as its number has trailing ones.
uint32_t PopsAt(const DotRule& rule, uint32_t turn) {
  if (rule.fold == DotRule::kFromTheLeft) {
    return turn > 0 ? 1 : 0;
  }
  uint32_t pops = 0;
  while ((turn >> pops & 1) != 0) {
    ++pops;
  }
  return pops;
}

// These two give an output's words in the order of a panel's lines.
void ReadBytes(const TessOclLayer& layer, int matrix, size_t row, uint8_t byte_offset,
               std::vector<uint32_t>& words) {
  const auto columns = static_cast<size_t>(layer.columns);
  const int8_t* const weights =
      static_cast<const int8_t*>(layer.weights[matrix]) + row * (columns + 1);
  words[0] = 127 * weights[columns] - byte_offset * std::accumulate(weights, weights + columns, 0);
  words[1] = BitsOf(layer.scales[matrix][row]);
  std::fill(words.begin() + 2, words.end(), 0);
  std::memcpy(&words[2], weights, columns);
}

// By the Cauchy-Schwarz inequality, a sum of products is within 16 bits while the weights' sum of
// squares times the values' is under 2^30.
void LowerLimits(const std::vector<uint32_t>& words, uint16_t* limits) {
  const auto* const weights = reinterpret_cast<const int8_t*>(&words[2]);
  const size_t count = 4 * (words.size() - 2);
  for (size_t first = 0; first < count; first += 4 * kStretchWords, ++limits) {
    std::array<int, 2> squares = {1, 1};
    for (size_t i = first; i < first + 4 * kStretchWords; ++i) {
      squares[i / 2 % 2] += weights[i] * weights[i];
    }
    *limits = std::min<int>(*limits, (1 << 30) / std::max(squares[0], squares[1]));
  }
}

void ReadFloats(const TessOclLayer& layer, int matrix, size_t row,
                const std::vector<Segment>& segments, std::vector<uint32_t>& words) {
  const auto columns = static_cast<size_t>(layer.columns);
  const float* const weights =
      static_cast<const float*>(layer.weights[matrix]) + row * (columns + 1);
  words[0] = BitsOf(weights[columns]);
  uint32_t* next = &words[2];
  for (const Segment& segment : segments) {
    for (size_t i = 0; i < segment.count; ++i) {
      std::memcpy(next++, &weights[segment.first + i * segment.stride], sizeof(float));
    }
  }
}

}  // namespace

std::vector<Segment> PlanSum(const DotRule& rule, uint32_t inputs) {
  const auto lanes = static_cast<uint32_t>(rule.lanes);
  const uint32_t tail = inputs % lanes;
  std::vector<Segment> segments;
  for (uint32_t turn = 0; inputs >= lanes && turn < lanes; ++turn) {
    segments.push_back({LaneAt(rule, turn), lanes, inputs / lanes, PopsAt(rule, turn),
                        turn + 1 < lanes, rule.fused});
  }
  if (tail > 0) {
    segments.push_back({inputs - tail, 1, tail, 0, false, rule.fused_tail});
  }
  return segments;
}

Matrix PackMatrix(const Model& model, const TessOclLayer& layer, const Routines& routines) {
  const auto rows = static_cast<size_t>(layer.rows);
  const bool lstm = IsLstm(layer.kind);
  Matrix packed;
  packed.words = model.integer() ? RoundUp(layer.columns, 4 * kStretchWords) / 4 : layer.columns;
  packed.blocks = DivideUp(rows, lstm ? kUnits : kBlock);
  if (!model.integer()) {
    packed.segments = PlanSum(RuleOf(model.rounding().dot_order), layer.columns);
  }
  std::vector<uint32_t> words(2 + packed.words);
  packed.panels.resize(packed.blocks * kBlock / kUnits * words.size());
  const bool short_sums = model.integer() && routines.survey != nullptr;
  const size_t stretches = short_sums ? packed.words / kStretchWords : 0;
  packed.limits.assign(packed.blocks * kBlock / routines.panel * stretches, UINT16_MAX - 1);
  const auto place = [&, width = routines.panel](size_t output) {
    if (short_sums) {
      LowerLimits(words, &packed.limits[output / width * stretches]);
    }
    float* const panel =
        reinterpret_cast<float*>(packed.panels.data()) + output / width * width * words.size();
    for (size_t i = 0; i < words.size(); ++i) {
      const size_t together = model.integer() && i >= 2 ? routines.words_together : 1;
      const size_t within = i & (together - 1);
      const uint32_t word = short_sums && i >= 2 ? words[i] ^ 0x80808080 : words[i];
      std::memcpy(panel + (i - within) * width + output % width * together + within, &word,
                  sizeof word);
    }
  };

  words[0] = model.integer() ? 1 : BitsOf(kFarBelow);
  words[1] = BitsOf(kFarBelow);
  for (size_t output = rows; !lstm && output < packed.blocks * kBlock; ++output) {
    place(output);
  }
  for (int matrix = 0; matrix < MatrixCount(layer.kind); ++matrix) {
    for (size_t row = 0; row < rows; ++row) {
      if (model.integer()) {
        ReadBytes(layer, matrix, row, routines.byte_offset, words);
      } else {
        ReadFloats(layer, matrix, row, packed.segments, words);
      }
      place(lstm ? row / kUnits * kBlock + matrix * kUnits + row % kUnits : row);
    }
  }
  return packed;
}

// Floats serve integer models too: their sums stay below 2^24.
std::vector<Filters> PackFilters(const Model& model) {
  constexpr size_t kBias = 9;
  const TessOclLayer& layer = model.layers()[0];
  std::vector<Filters> packed(DivideUp(layer.rows, kUnits));
  for (size_t row = 0; row < static_cast<size_t>(layer.rows); ++row) {
    Filters& filters = packed[row / kUnits];
    for (size_t column = 0; column <= kBias; ++column) {
      const size_t index = row * (kBias + 1) + column;
      filters[column][row % kUnits] =
          model.integer() ? static_cast<float>(static_cast<const int8_t*>(layer.weights[0])[index] *
                                               (column == kBias ? 127 : 1))
                          : static_cast<const float*>(layer.weights[0])[index];
    }
    filters[kBias + 1][row % kUnits] = model.integer() ? layer.scales[0][row] : 1;
  }
  return packed;
}

Activations PackActivations(const Model& model, const Routines& routines) {
  Activations packed = {{}, model.rounding().fused, model.integer(), routines.byte_offset};
  packed.tables.fill(1);
  std::copy_n(model.network().tanh_table, TESSOCL_ACTIVATION_TABLE_SIZE, &packed.tables[0]);
  std::copy_n(model.network().logistic_table, TESSOCL_ACTIVATION_TABLE_SIZE,
              &packed.tables[kTableStride]);
  return packed;
}

}  // namespace tessocl::native
