// SPDX-License-Identifier: Apache-2.0
//
// What the beam search reads of the softmax's outputs. oclkernels/softmax.cl has the same.

#ifndef TESSOCL_NETWORK_RANKS_H_
#define TESSOCL_NETWORK_RANKS_H_

#include <cstddef>

#include "tessocl/search.h"

namespace tessocl {

inline TessOclRank RankOf(const float* probabilities, size_t count, size_t null_code) {
  TessOclRank rank = {0, 0, -1, -1, probabilities[null_code]};
  float third = -1;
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
  rank.second = rank.second_probability > third ? rank.second : TESSOCL_UNRANKED;
  return rank;
}

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_RANKS_H_
