// SPDX-License-Identifier: Apache-2.0
//
// Reduces the softmax's outputs for one time step to what the beam search reads, a TessOclRank: the
// two likeliest codes and the null. rank_steps in oclkernels/softmax.cl does the same on a device.

#ifndef TESSOCL_NETWORK_RANKS_H_
#define TESSOCL_NETWORK_RANKS_H_

#include <algorithm>
#include <array>
#include <cstddef>

#include "network/model.h"

namespace tessocl {

constexpr TessOclRank kUnranked = {0, TESSOCL_UNRANKED, 0, 0, 0};

// Less than the third highest. Few others exceed it, which spares a search most of its branches.
inline float UnderThirdHighest(const float* probabilities, size_t count) {
  std::array<float, 8> highest{};
  for (size_t first = 0; first + highest.size() <= count; first += highest.size()) {
    for (size_t i = 0; i < highest.size(); ++i) {
      highest[i] = probabilities[first + i] > highest[i] ? probabilities[first + i] : highest[i];
    }
  }
  std::array<float, 3> top{};
  for (float next : highest) {
    for (float& own : top) {
      const float lower = std::min(own, next);
      own = std::max(own, next);
      next = lower;
    }
  }
  return top[2] > 1e-30F ? top[2] * 0.99F : -1;
}

inline TessOclRank RankOf(const float* probabilities, size_t count, size_t null_code) {
  float third = UnderThirdHighest(probabilities, count);
  TessOclRank rank = {0, 0, third, third, probabilities[null_code]};
  for (size_t code = 0; code < count; ++code) {
    const float probability = probabilities[code];
    if (!(probability > third)) {
      continue;
    }
    third = probability;
    if (probability > rank.second_probability) {
      const bool leads = probability > rank.best_probability;
      third = rank.second_probability;
      rank.second = leads ? rank.best : static_cast<uint16_t>(code);
      rank.second_probability = leads ? rank.best_probability : probability;
      rank.best = leads ? static_cast<uint16_t>(code) : rank.best;
      rank.best_probability = leads ? probability : rank.best_probability;
    }
  }
  return rank.second_probability > third ? rank : kUnranked;
}

// Gives a line the outputs of one step, in the form that it asks for.
inline void DeliverStep(const NetworkLine& line, size_t step, const float* outputs, size_t count) {
  if (line.ranks == nullptr) {
    std::copy_n(outputs, count, line.outputs + step * count);
    return;
  }
  line.ranks[step] = line.levels[0] == 0 ? kUnranked : RankOf(outputs, count, line.null_code);
}

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_RANKS_H_
