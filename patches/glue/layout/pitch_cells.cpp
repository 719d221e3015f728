// SPDX-License-Identifier: Apache-2.0
//
// Follows check_pitch_sync3. Each column gets the cheapest chain of cuts that ends there. That
// depends only on the columns about a pitch to its left, so a vector's lanes are adjacent columns.

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "base/avx2.h"
#include "layout/pitch_cells_hook.h"

namespace tessocl::glue {

#ifdef __GNUC__
namespace {

constexpr int kMostLanes = 4;
constexpr int kMostSlack = 2;
// Half a cell's columns must fit into a word.
constexpr int kWidestPitch = 124;
constexpr double kNever = std::numeric_limits<double>::infinity();

template <int kLanes>
struct Vector {
  using Doubles [[gnu::vector_size(8 * kLanes), gnu::aligned(8), gnu::may_alias]] = double;
  using Ints [[gnu::vector_size(4 * kLanes)]] = int32_t;
};

// Columns count from one pitch before the first ink.
class Lattice {
 public:
  Lattice(const PitchSearch& search, int pitch, int first_ink, int last_ink)
      : search_(search),
        pitch_(pitch),
        slack_(std::min(kMostSlack, (pitch - 3) / 2)),
        origin_(first_ink - pitch),
        begin_(pitch + slack_ + 1),
        last_ink_(last_ink - origin_),
        tail_(std::max(begin_, last_ink_ - slack_)),
        end_(last_ink_ + pitch),
        piles_(end_ + 4 * kWidestPitch),
        columns_(end_ + kMostLanes),
        numbers_(6 * columns_.size()) {
    for (size_t at = 0; at < piles_.size(); ++at) {
      piles_[at] = search.projection.pile_count(origin_ + static_cast<int>(at));
    }
    MarkInk();
    PriceCuts();
    for (int count = 0; count <= (pitch + slack_ + 1) / 2 && search.balance_factor > 0; ++count) {
      imbalance_prices_[count] =
          static_cast<int16_t>(count * search.balance_factor / search.projection_scale);
    }
    for (int at = pitch; at < begin_; ++at) {
      Numbers(kSquares)[at] = (at - pitch) * (at - pitch);
    }
  }

  // The arithmetic is that of FPCUTPT::assign, statement by statement, so that a compiler fuses
  // both alike.
  template <int kLanes>
  [[gnu::always_inline]] inline void Solve() {
    using Doubles = typename Vector<kLanes>::Doubles;
    const Doubles zero = {};
    for (int at = begin_; at < end_; at += kLanes) {
      const Column* const here = &columns_[at];
      Doubles forced = {};
      for (int lane = 0; lane < kLanes; ++lane) {
        forced[lane] = here[lane].forced ? 1 : 0;
      }
      Doubles best_cost = zero + static_cast<double>(std::numeric_limits<float>::max());
      Doubles best_forced = zero + std::numeric_limits<int16_t>::max();
      Doubles best_length = {};
      Doubles best_squares = {};
      Doubles best_cuts = {};
      Doubles best_width = {};
      for (int width = pitch_ + slack_; width >= pitch_ - slack_; --width) {
        const uint64_t half = (uint64_t{1} << (width + 1) / 2) - 1;
        typename Vector<kLanes>::Ints prices = {};
#pragma GCC unroll 4
        for (int lane = 0; lane < kLanes; ++lane) {
          const uint64_t unlike = (here[lane - width].ink_after ^ here[lane].ink_before) & half;
          prices[lane] = static_cast<int16_t>(imbalance_prices_[__builtin_popcountll(unlike)] +
                                              here[lane].price);
        }
        const auto* const before = Numbers(kLength) + at - width;
        const size_t apart = columns_.size();
        const Doubles length = *reinterpret_cast<const Doubles*>(before) + width;
        const Doubles squares = *reinterpret_cast<const Doubles*>(before + kSquares * apart) +
                                __builtin_convertvector(prices * prices + width * width, Doubles);
        const Doubles cuts = *reinterpret_cast<const Doubles*>(before + kCuts * apart) + 1;
        const Doubles all_forced =
            *reinterpret_cast<const Doubles*>(before + kForced * apart) + forced;
        const Doubles mean = length / cuts;
        Doubles cost = mean - pitch_;
        cost *= cost;
        cost += squares / cuts - mean * mean;
        const auto wins = (cost < best_cost) & (all_forced <= best_forced);
        best_cost = wins ? cost : best_cost;
        best_forced = wins ? all_forced : best_forced;
        best_length = wins ? length : best_length;
        best_squares = wins ? squares : best_squares;
        best_cuts = wins ? cuts : best_cuts;
        best_width = wins ? zero + width : best_width;
      }
      *reinterpret_cast<Doubles*>(Numbers(kLength) + at) = best_length;
      *reinterpret_cast<Doubles*>(Numbers(kSquares) + at) = best_squares;
      *reinterpret_cast<Doubles*>(Numbers(kCuts) + at) = best_cuts;
      *reinterpret_cast<Doubles*>(Numbers(kForced) + at) =
          best_width > 0 ? best_forced : zero + kNever;
      *reinterpret_cast<Doubles*>(Numbers(kCost) + at) = best_cost;
      *reinterpret_cast<Doubles*>(Numbers(kWidth) + at) = best_width;
      for (int column = std::max(at, tail_); column < std::min(at + kLanes, end_); ++column) {
        ConsiderEnd(column);
      }
    }
  }

  std::optional<float> Answer(int16_t* occupied, int16_t* cuts_through_ink,
                              tesseract::ICOORDELT_LIST* cuts) {
    if (ends_.first == 0) {
      return std::nullopt;
    }
    // Tesseract takes the middle in the page's coordinates, and rounds towards zero.
    const int last = (ends_.first + ends_.last + 2 * origin_) / 2 - origin_;
    const double length = Numbers(kLength)[last];
    const double spread = Numbers(kSquares)[last] - length * length / ends_.cuts;
    if (spread < 0) {
      return std::nullopt;
    }
    std::vector<int> chain = {last};
    while (chain.back() >= begin_) {
      chain.push_back(chain.back() - static_cast<int>(Numbers(kWidth)[chain.back()]));
    }
    *occupied = -1;
    *cuts_through_ink = 0;
    tesseract::ICOORDELT_IT it(cuts);
    std::for_each(chain.rbegin(), chain.rend(), [&](int at) {
      int x = origin_ + at - pitch_ + slack_;
      while (x < origin_ + at - slack_ && search_.projection.pile_count(x) == 0) {
        ++x;
      }
      *occupied += x < origin_ + at - slack_ ? 1 : 0;
      *cuts_through_ink += columns_[at].thin ? 1 : 0;
      it.add_after_then_move(
          new tesseract::ICOORDELT(static_cast<tesseract::TDimension>(origin_ + at), 0));
    });
    return static_cast<float>(*occupied > 0 ? std::sqrt(spread / *occupied) : search_.pitch * 10);
  }

 private:
  // What is known of each column's chain. It cannot be continued if it has kNever forced cuts.
  enum Number { kLength, kSquares, kCuts, kForced, kCost, kWidth };

  struct Column {
    uint64_t ink_before;  // Bit n is for the column n away.
    uint64_t ink_after;
    int16_t price;
    bool forced;  // A cut here goes through a character,
    bool thin;    // or between two that touch.
  };

  double* Numbers(Number kind) {
    return &numbers_[kind * columns_.size()];
  }
  bool Blank(int at) const {
    return piles_[at] <= 0;
  }

  void MarkInk() {
    uint64_t ink = 0;
    for (size_t at = 0; at < columns_.size(); ++at) {
      columns_[at].ink_before = ink = ink << 1 | (piles_[at] > 0 ? 1 : 0);
    }
    for (size_t at = columns_.size() + 64; at-- > 0;) {
      ink = ink << 1 | (piles_[at] > 0 ? 1 : 0);
      columns_[std::min(at, columns_.size() - 1)].ink_after = ink;
    }
  }

  // How far to either side `found` first holds, or more than the slack.
  template <typename Found>
  int Nearest(int at, int from, const Found& found) const {
    while (from <= slack_ && !found(at + from) && !found(at - from)) {
      ++from;
    }
    return from;
  }

  void PriceCuts() {
    const int edge = static_cast<int>(pitch_ * search_.joined_edge);
    int blank_behind = pitch_ - 1;
    int blank_ahead = begin_ + edge;
    while (blank_ahead >= begin_ && !Blank(blank_ahead)) {
      --blank_ahead;
    }
    blank_ahead = blank_ahead < begin_ ? begin_ + edge + 1 : blank_ahead;
    const auto dips = [this](int at) { return search_.projection.local_min(origin_ + at); };
    for (int at = begin_; at < tail_; ++at) {
      Column& column = columns_[at];
      blank_behind = Blank(at) ? at : blank_behind;
      int price = Nearest(at, 0, [this](int near) { return Blank(near); });
      if (price > slack_) {
        const bool deep = at - blank_behind > edge && blank_ahead - at > edge;
        price = deep ? Nearest(at, 0, dips) : price;
        column.forced = price > slack_;
        column.thin = !column.forced;
        const auto scaled = static_cast<float>(piles_[at]) / search_.projection_scale;
        price = column.forced ? piles_[at] : std::max<int>(price, static_cast<int16_t>(scaled));
      }
      column.price = static_cast<int16_t>(price);
      const int horizon = at + 1 + edge;
      blank_ahead = blank_ahead <= at || blank_ahead == horizon ? horizon + 1 : blank_ahead;
      blank_ahead = Blank(horizon) ? horizon : blank_ahead;
    }
    for (int at = tail_; at < last_ink_; ++at) {
      columns_[at].price = static_cast<int16_t>(last_ink_ - at);
    }
  }

  // The columns from tail_ on can only end a chain. A run of equally good ones is kept.
  void ConsiderEnd(int at) {
    const double forced = std::exchange(Numbers(kForced)[at], kNever);
    const double cuts = Numbers(kCuts)[at];
    const double cost = Numbers(kCost)[at];
    if (cuts + forced > ends_.cuts + ends_.forced || forced > ends_.forced) {
      return;
    }
    if (forced < ends_.forced || cost < ends_.cost) {
      ends_ = {at, at, cuts, forced, cost};
    } else if (cost == ends_.cost && at == ends_.last + 1) {
      ends_.last = at;
    }
  }

  const PitchSearch& search_;
  const int pitch_;
  const int slack_;
  const int origin_;
  const int begin_;  // A chain begins before it.
  const int last_ink_;
  const int tail_;
  const int end_;
  std::vector<int> piles_;
  std::vector<Column> columns_;
  std::vector<double> numbers_;
  std::array<int16_t, 64> imbalance_prices_{};
  struct {
    int first = 0;
    int last = 0;
    double cuts = std::numeric_limits<int16_t>::max();
    double forced = std::numeric_limits<int16_t>::max();
    double cost = 0;
  } ends_;
};

#ifdef TESSOCL_GLUE_AVX2
[[gnu::target("avx2,popcnt")]] void SolveWide(Lattice& lattice) {
  lattice.Solve<4>();
}
#endif

void Solve(Lattice& lattice, [[maybe_unused]] bool wide) {
#ifdef TESSOCL_GLUE_AVX2
  if (wide && __builtin_cpu_supports("avx2")) {
    SolveWide(lattice);
    return;
  }
#endif
  lattice.Solve<2>();
}

}  // namespace

std::optional<float> CutIntoCells(const PitchSearch& search, int16_t* occupied,
                                  int16_t* cuts_through_ink, tesseract::ICOORDELT_LIST* cuts) {
  // Beyond this, Tesseract's own coordinates might overflow.
  constexpr int kFarthest = 32000;
  if (!(search.pitch >= kMostLanes && search.pitch < kWidestPitch + 1) ||
      !(search.joined_edge >= 0 && search.joined_edge <= 2) || search.left < -kFarthest ||
      !(search.projection_scale > 0.01F && search.balance_factor < 100) ||
      search.right > kFarthest || search.left > search.right) {
    return std::nullopt;
  }
  int first_ink = search.left;
  int last_ink = search.right;
  while (first_ink < last_ink && search.projection.pile_count(first_ink) == 0) {
    ++first_ink;
  }
  while (last_ink > first_ink && search.projection.pile_count(last_ink) == 0) {
    --last_ink;
  }
  Lattice lattice(search, static_cast<int>(search.pitch), first_ink, last_ink);
  Solve(lattice, search.wide_vectors);
  return lattice.Answer(occupied, cuts_through_ink, cuts);
}

#else

std::optional<float> CutIntoCells(const PitchSearch& /*search*/, int16_t* /*occupied*/,
                                  int16_t* /*cuts_through_ink*/,
                                  tesseract::ICOORDELT_LIST* /*cuts*/) {
  return std::nullopt;
}

#endif

}  // namespace tessocl::glue
