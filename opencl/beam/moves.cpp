// SPDX-License-Identifier: Apache-2.0

#include "beam/moves.h"

#include <algorithm>
#include <cstring>

namespace tessocl::beam {
namespace {

// At least the logarithm, and at most 0.07 more: a float's bits are nearly that.
float LogarithmAbove(float probability) {
  int32_t bits = 0;
  std::memcpy(&bits, &probability, sizeof bits);
  return static_cast<float>(bits) * (0.6931472F / (1 << 23)) - 87.965F;
}

}  // namespace

void Moves::BeginStep(const TessOclRank& rank, const TessOclRank* next, double offset,
                      float least) {
  ++step_;
  move_count_ = 0;
  const int null_code = language_.null_code;
  const float least_logarithm = least - static_cast<float>(offset);
  const auto counts = [&](float probability) {
    return std::max(LogarithmAbove(probability), language_.least_certainty) >= least_logarithm;
  };
  const auto certainty = [&](float probability, bool needed = false) {
    return needed || counts(probability)
               ? static_cast<float>(language_.certainty(probability) + offset)
               : kNever;
  };
  const auto comes_again = [&](int code) {
    return code != null_code && ((code == next->best && counts(next->best_probability)) ||
                                 (code == next->second && counts(next->second_probability)));
  };
  // The two codes' paths crowd each other out, so both are kept or neither.
  promising_ = next != nullptr &&
               (language_.no_repeats != 0 || comes_again(rank.best) || comes_again(rank.second));

  const auto offer = [&](int code, float own, int other, float others) {
    Offer made;
    if (const float with_null = own + rank.null_probability; code != null_code) {
      made.code = static_cast<int16_t>(code);
      made.with_null = certainty(with_null);
      if (promising_ && other != null_code) {
        made.rival = static_cast<int16_t>(other);
        made.with_rival = certainty(with_null + others);
      }
      made.alone = certainty(own, promising_);
    }
    return made;
  };
  offers_[0] = offer(rank.best, rank.best_probability, rank.second, rank.second_probability);
  offers_[1] = offer(rank.second, rank.second_probability, rank.best, rank.best_probability);
  offers_[2] = {static_cast<int16_t>(null_code), kNoCode, certainty(rank.null_probability)};
}

const Moves::Listed& Moves::List(int32_t stem) {
  // Each offer may have two edges, with two duties.
  if (const size_t most = move_count_ + 4 * offers_.size(); moves_.size() < most) {
    moves_.resize(2 * most);
  }
  const uint32_t first = move_count_;
  const auto insert = [&](const Move& move) {
    uint32_t at = move_count_++;
    for (; at > first && moves_[at - 1].edge.order > move.edge.order; --at) {
      moves_[at] = moves_[at - 1];
    }
    moves_[at] = move;
  };
  for (const Offer& offer : offers_) {
    if (offer.alone == kNever) {
      continue;
    }
    const bool null = offer.code == language_.null_code;
    for (const Edge& edge : lexicon_.EdgesOf(stem, offer.code)) {
      const bool barred =
          edge.kind == Edge::kAbsent ||
          (edge.kind != Edge::kInside && !null && offer.alone < language_.least_certainty) ||
          (edge.letter >= 0 && language_.allowed(language_.context, edge.letter) == 0);
      if (barred) {
        continue;
      }
      insert({edge, offer.code, kFree, kNoCode, {offer.alone, kNever}});
      if (promising_ && !null) {
        insert({edge, offer.code, kMustRepeat, offer.rival, {offer.with_null, offer.with_rival}});
      }
    }
  }
  if (listed_.size() < lexicon_.stems()) {
    listed_.resize(lexicon_.stems());
  }
  return listed_[stem] = {step_, first, move_count_};
}

}  // namespace tessocl::beam
