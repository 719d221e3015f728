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

const MoveList& Moves::List(int32_t stem) {
  const Lexicon::Edges* const edges = lexicon_.EdgesFrom(stem);
  if (lists_.size() < lexicon_.stems()) {
    lists_.resize(lexicon_.stems());
  }
  MoveList& list = lists_[stem];
  list.step = step_;
  list.count = 0;
  const auto insert = [&list](const Move& move) {
    int at = list.count++;
    for (; at > 0 && list.moves[at - 1].edge.order > move.edge.order; --at) {
      list.moves[at] = list.moves[at - 1];
    }
    list.moves[at] = move;
  };
  for (const Offer& offer : offers_) {
    if (offer.alone == kNever) {
      continue;
    }
    const bool null = offer.code == language_.null_code;
    for (const Edge& edge : edges[offer.code]) {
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
  return list;
}

}  // namespace tessocl::beam
