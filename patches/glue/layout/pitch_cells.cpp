// SPDX-License-Identifier: Apache-2.0
//
// Follows check_pitch_sync3. Each column gets the cheapest chain of cuts that ends there. That
// depends only on the columns about a pitch to its left, so a vector's lanes are adjacent columns.
//
// A chain's cost is a whole number, its fault, over its number of cuts. The fault is the sum of the
// squares of each cut's price and of each cell's departure from the pitch. Tesseract reaches the
// cost by way of a mean and a variance in double, whose rounding decides only between equal costs.
// So a column with two that are nearly equal is done again in that arithmetic, which is why this
// file is compiled with the library.

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>
#include <tuple>
#include <utility>

#include "base/avx2.h"
#include "layout/pitch_cells_hook.h"

namespace tessocl::glue {

#ifdef __GNUC__
namespace {

constexpr int kFewestLanes = 4;
constexpr int kMostLanes = 8;
constexpr int kMostSlack = 2;
constexpr int kWordBits = 32;
// Half a cell's columns must fit into two words.
constexpr int kWidestPitch = 124;

// A chain's tag has its number of cuts, above that its first column, and above that how many of the
// cuts go through a character.
constexpr int kStartShift = 12;
constexpr int kForcedShift = 19;
constexpr int kMostCuts = (1 << kStartShift) - 1;
constexpr int kTooManyForced = 4000;
constexpr int kNoChain = kTooManyForced << kForcedShift;

template <int kLanes>
struct Vector {
  using Ints [[gnu::vector_size(4 * kLanes), gnu::aligned(4), gnu::may_alias]] = int32_t;
  using Words [[gnu::vector_size(4 * kLanes), gnu::aligned(4), gnu::may_alias]] = uint32_t;
  using Floats [[gnu::vector_size(4 * kLanes)]] = float;
};

// Columns count from one pitch before the first ink.
class Lattice {
 public:
  Lattice(const PitchSearch& search, int pitch, int first_ink, int last_ink)
      : search_(search),
        pitch_(pitch),
        slack_(std::min(kMostSlack, (pitch - 3) / 2)),
        edge_(static_cast<int>(pitch * search.joined_edge)),
        origin_(first_ink - pitch),
        begin_(pitch + slack_ + 1),
        last_ink_(last_ink - origin_),
        tail_(std::max(begin_, last_ink_ - slack_)),
        end_(last_ink_ + pitch),
        size_(end_ + edge_ + kMostLanes + 2 * kWordBits),
        numbers_(new int32_t[static_cast<size_t>(kRows) * size_]) {
    ReadInk();
    PriceSpecialCuts();
    for (int at = 0; at < begin_; ++at) {
      Row(kFault)[at] = at > pitch ? (at - pitch) * (at - pitch) : 0;
      Row(kTag)[at] = at << kStartShift;
    }
  }

  int narrowest() const { return pitch_ - slack_; }

  // Also finds a factor, in 16 bits after the point, that gives the price of each imbalance.
  bool FitsInIntegers() {
    const int counts = (pitch_ + slack_ + 1) / 2;
    int price = 0;
    int most_factor = INT32_MAX;
    for (int count = 1; count <= counts && search_.balance_factor > 0; ++count) {
      const double exact = count * search_.balance_factor / search_.projection_scale;
      price = static_cast<int>(std::min(exact, 30000.0));
      imbalance_factor_ = std::max(imbalance_factor_, (price * 65536 + count - 1) / count);
      most_factor = std::min(most_factor, (price * 65536 + 65535) / count);
    }
    const double dearest = dearest_ + price + kMostSlack;
    const int cuts = end_ / narrowest() + 1;
    return imbalance_factor_ <= most_factor && dearest < 30000 && cuts < kTooManyForced &&
           dearest * dearest * (cuts + 1) < INT32_MAX;
  }

  template <int kLanes>
  [[gnu::always_inline]] inline void Solve() {
    using Ints = typename Vector<kLanes>::Ints;
    using Words = typename Vector<kLanes>::Words;
    using Floats = typename Vector<kLanes>::Floats;
    const int pitch = pitch_;
    const int slack = slack_;
    const int factor = imbalance_factor_;
    const ptrdiff_t row = size_;
    const Ints zero = {};
    for (int at = begin_; at < end_; at += kLanes) {
      int32_t* const here = numbers_.get() + at;
      // Bit n is set if there is ink at n columns on both sides.
      const Ints solid = *reinterpret_cast<const Ints*>(here + kInkBefore * row) &
                         *reinterpret_cast<const Ints*>(here + kInkAfter * row);
      const Ints to_blank = -((solid & 1) == 1) - ((solid & 3) == 3) - ((solid & 7) == 7);
      const Ints special = *reinterpret_cast<const Ints*>(here + kSpecial * row);
      const Ints forced = (to_blank > slack) & (special < 0);
      const Ints price = forced        ? *reinterpret_cast<const Ints*>(here + kPile * row)
                         : special < 0 ? to_blank
                                       : special;
      Floats best_cost = Floats{} + 1e30F;
      Ints best_fault = zero;
      Ints best_tag = zero + kNoChain - 1;
      Ints best_width = zero;
      Ints doubtful = zero;
      for (int width = pitch + slack; width >= pitch - slack; --width) {
        Words bytes = {};
        for (int bit = 0, half = (width + 1) / 2; bit < half; bit += kWordBits) {
          Words unlike = (*reinterpret_cast<const Words*>(here + kInkAfter * row - width + bit) ^
                          *reinterpret_cast<const Words*>(here + kInkBefore * row - bit)) &
                         ~0U >> std::max(kWordBits + bit - half, 0);
          unlike -= unlike >> 1 & 0x55555555;
          unlike = (unlike & 0x33333333) + (unlike >> 2 & 0x33333333);
          bytes += (unlike + (unlike >> 4)) & 0x0f0f0f0f;
        }
        const Ints total =
            price + (reinterpret_cast<Ints>(bytes * 0x01010101 >> 24) * factor >> 16);
        const Ints fault = *reinterpret_cast<const Ints*>(here + kFault * row - width) +
                           total * total + (width - pitch) * (width - pitch);
        const Ints tag = *reinterpret_cast<const Ints*>(here + kTag * row - width) + 1 +
                         (forced & 1 << kForcedShift);
        const Floats cost = __builtin_convertvector(fault, Floats) /
                            __builtin_convertvector(tag & kMostCuts, Floats);
        const Ints allowed = tag >> kForcedShift <= best_tag >> kForcedShift;
        const Ints cheaper = cost * 1.000001F + 1e-6F < best_cost;
        const Ints dearer = cost > best_cost * 1.000001F + 1e-6F;
        const Ints same =
            (fault == best_fault) & (((tag ^ best_tag) & ((1 << kForcedShift) - 1)) == 0);
        doubtful |= allowed & ~(cheaper | dearer | same);
        const Ints wins = allowed & cheaper;
        best_cost = wins ? cost : best_cost;
        best_fault = wins ? fault : best_fault;
        best_tag = wins ? tag : best_tag;
        best_width = wins ? zero + width : best_width;
      }
      *reinterpret_cast<Ints*>(here + kFault * row) = best_fault;
      *reinterpret_cast<Ints*>(here + kTag * row) = best_width > 0 ? best_tag : zero + kNoChain;
      *reinterpret_cast<Ints*>(here + kWidth * row) = best_width;
      std::array<uint64_t, kLanes / 2> pairs;  // NOLINT(*-member-init): it is filled at once.
      std::memcpy(pairs.data(), &doubtful, sizeof doubtful);
      if (std::apply([](auto... pair) { return (pair | ...); }, pairs) != 0) {
        for (int lane = 0; lane < kLanes; ++lane) {
          if (doubtful[lane] != 0) {
            Settle(at + lane, price[lane], forced[lane] != 0);
          }
        }
      }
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
    const auto [length, squares] = SumsOf(last, Row(kFault)[last], Row(kTag)[last]);
    const double spread = squares - length * length / ends_.cuts;
    if (spread < 0) {
      return std::nullopt;
    }
    *occupied = -1;
    *cuts_through_ink = 0;
    tesseract::ICOORDELT_LIST chain;
    tesseract::ICOORDELT_IT first(&chain);
    for (int at = last;; at -= Row(kWidth)[at]) {
      int x = origin_ + at - pitch_ + slack_;
      while (x < origin_ + at - slack_ && search_.projection.pile_count(x) == 0) {
        ++x;
      }
      *occupied += x < origin_ + at - slack_ ? 1 : 0;
      *cuts_through_ink += at < tail_ && Row(kSpecial)[at] >= 0 ? 1 : 0;
      first.add_before_then_move(
          new tesseract::ICOORDELT(static_cast<tesseract::TDimension>(origin_ + at), 0));
      if (at < begin_) {
        break;
      }
    }
    tesseract::ICOORDELT_IT(cuts).add_list_after(&chain);
    return static_cast<float>(*occupied > 0 ? std::sqrt(spread / *occupied) : search_.pitch * 10);
  }

 private:
  // Bit n of a column's ink is for the column n away. A cut has a special price, or else -1,
  // between two characters that touch and at the row's end. The last three describe the column's
  // chain.
  enum Number { kPile, kInkBefore, kInkAfter, kSpecial, kFault, kTag, kWidth, kRows };

  int32_t* Row(Number kind) { return &numbers_[static_cast<size_t>(kind) * size_]; }

  void ReadInk() {
    const tesseract::STATS& projection = search_.projection;
    int32_t* __restrict const piles = Row(kPile);
    int32_t* __restrict const before = Row(kInkBefore);
    int32_t* __restrict const after = Row(kInkAfter);
    const int size = size_;
    const int origin = origin_;
    uint32_t ink = 0;
    int highest = 0;
    for (int at = 0; at < size; ++at) {
      piles[at] = projection.pile_count(origin + at);
      highest = std::max(highest, piles[at]);
      before[at] = static_cast<int32_t>(ink = ink << 1 | (piles[at] > 0 ? 1 : 0));
    }
    for (int at = size - 1; at >= 0; --at) {
      after[at] = static_cast<int32_t>(ink = ink << 1 | (before[at] & 1));
    }
    dearest_ = std::max(highest, kMostSlack + 1) / std::min<double>(search_.projection_scale, 1);
  }

  // Far from any blank column, a cut near a dip is taken for one between two characters.
  void PriceSpecialCuts() {
    const int32_t* const piles = Row(kPile);
    int32_t* const special = Row(kSpecial);
    std::fill_n(special, tail_, -1);
    for (int at = tail_; at < size_; ++at) {
      special[at] = std::max(last_ink_ - at, 0);
    }
    const auto dips = [this](int at) { return search_.projection.local_min(origin_ + at); };
    // Blank columns among the first few do not count.
    const int edge = edge_;
    int run = begin_ - pitch_;
    for (int ahead = begin_, end = tail_ + edge; ahead < end; ++ahead) {
      run = (run + 1) & -static_cast<int>(piles[ahead] > 0);
      const int at = ahead - edge;
      if (run <= 2 * edge || at < begin_ ||
          (~(Row(kInkBefore)[at] & Row(kInkAfter)[at]) & ((2 << slack_) - 1)) != 0) {
        continue;
      }
      for (int away = 0; away <= slack_ && special[at] < 0; ++away) {
        if (dips(at + away) || dips(at - away)) {
          const auto scaled = static_cast<float>(piles[at]) / search_.projection_scale;
          special[at] = std::max(away, static_cast<int>(std::min(scaled, 30000.0F)));
        }
      }
    }
  }

  // The sum of a chain's widths, and that of the squares of its widths and prices.
  std::pair<double, double> SumsOf(int at, int fault, int tag) const {
    const int length = at - (tag >> kStartShift & ((1 << (kForcedShift - kStartShift)) - 1));
    return {length, fault + 2.0 * pitch_ * length - 1.0 * pitch_ * pitch_ * (tag & kMostCuts)};
  }

  // The arithmetic is that of FPCUTPT::assign, statement by statement, so that a compiler fuses
  // both alike.
  double CostOf(int at, int fault, int tag) const {
    const auto [length, squares] = SumsOf(at, fault, tag);
    const double mean = length / (tag & kMostCuts);
    double cost = mean - pitch_;
    cost *= cost;
    cost += squares / (tag & kMostCuts) - mean * mean;
    return cost;
  }

  // One column of Solve, with Tesseract's rounding.
  [[gnu::noinline]] void Settle(int at, int price, bool forced) {
    double best_cost = std::numeric_limits<float>::max();
    int most_forced = kTooManyForced - 1;
    for (int width = pitch_ + slack_; width >= pitch_ - slack_; --width) {
      int unlike = 0;
      for (int bit = 0, half = (width + 1) / 2; bit < half; bit += kWordBits) {
        unlike +=
            __builtin_popcount((Row(kInkAfter)[at - width + bit] ^ Row(kInkBefore)[at - bit]) &
                               ~0U >> std::max(kWordBits + bit - half, 0));
      }
      const int total = price + (unlike * imbalance_factor_ >> 16);
      const int fault =
          Row(kFault)[at - width] + total * total + (width - pitch_) * (width - pitch_);
      const int tag = Row(kTag)[at - width] + 1 + (forced ? 1 << kForcedShift : 0);
      if (tag >> kForcedShift <= most_forced && CostOf(at, fault, tag) < best_cost) {
        best_cost = CostOf(at, fault, tag);
        most_forced = tag >> kForcedShift;
        Row(kFault)[at] = fault;
        Row(kTag)[at] = tag;
        Row(kWidth)[at] = width;
      }
    }
  }

  // The columns from tail_ on can only end a chain. A run of equally good ones is kept.
  void ConsiderEnd(int at) {
    const int tag = Row(kTag)[at];
    const int forced = tag >> kForcedShift;
    const int cuts = tag & kMostCuts;
    Row(kTag)[at] = kNoChain | (tag & ((1 << kForcedShift) - 1));
    if (forced >= kTooManyForced || cuts + forced > ends_.cuts + ends_.forced ||
        forced > ends_.forced) {
      return;
    }
    const double cost = CostOf(at, Row(kFault)[at], tag);
    if (forced < ends_.forced || cost < ends_.cost) {
      ends_ = {at, at, cuts, forced, cost};
    } else if (cost == ends_.cost && at == ends_.last + 1) {
      ends_.last = at;
    }
  }

  const PitchSearch& search_;
  const int pitch_;
  const int slack_;
  const int edge_;
  const int origin_;
  const int begin_;  // A chain begins before it.
  const int last_ink_;
  const int tail_;
  const int end_;
  const int size_;
  const std::unique_ptr<int32_t[]>
      numbers_;  // NOLINT(modernize-avoid-c-arrays): it is not cleared.
  double dearest_ = 0;
  int imbalance_factor_ = 0;
  struct {
    int first = 0;
    int last = 0;
    int cuts = std::numeric_limits<int16_t>::max();
    int forced = std::numeric_limits<int16_t>::max();
    double cost = 0;
  } ends_;
};

#ifdef TESSOCL_GLUE_AVX2
[[gnu::target("avx2")]] void SolveWide(Lattice& lattice) {
  lattice.Solve<kMostLanes>();
}
#endif

void Solve(Lattice& lattice, [[maybe_unused]] bool wide) {
#ifdef TESSOCL_GLUE_AVX2
  if (wide && lattice.narrowest() >= kMostLanes && __builtin_cpu_supports("avx2")) {
    SolveWide(lattice);
    return;
  }
#endif
  lattice.Solve<kFewestLanes>();
}

}  // namespace

std::optional<float> CutIntoCells(const PitchSearch& search, int16_t* occupied,
                                  int16_t* cuts_through_ink, tesseract::ICOORDELT_LIST* cuts) {
  // Beyond this, Tesseract's own coordinates might overflow.
  constexpr int kFarthest = 32000;
  if (!(search.pitch >= kFewestLanes && search.pitch < kWidestPitch + 1) ||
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
  if (!lattice.FitsInIntegers()) {
    return std::nullopt;
  }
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
