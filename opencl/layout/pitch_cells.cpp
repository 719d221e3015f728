// SPDX-License-Identifier: Apache-2.0
//
// The stage "pitch_cells": the best way to cut a row into cells of about one pitch, with the result
// of tune_row_pitch. pitch_lattice.h has the method for each pitch that is tried.
//
// Tesseract reaches a chain's cost by way of a mean and a variance in double, whose rounding
// decides only between equal costs. The plain form has that arithmetic, so the stage has no
// kernels.

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <limits>
#include <memory>
#include <random>
#include <utility>

#include "layout/records.h"
#include "layout/vector_routines.h"
#include "tessocl/rows.h"

namespace tessocl {
namespace {

constexpr int kMostSlack = 2;
constexpr int kNarrowestPitch = 3;
// Half a cell's columns must fit into two words.
constexpr int kWidestPitch = 124;
// Beyond these, Tesseract's own numbers might overflow.
constexpr int kFarthest = 32000;
constexpr int kDearest = 30000;

// A cut costs its distance from a blank column. If that is beyond the slack, it is forced through
// the ink, and keeps its pile as its price. Returns a bound of the prices.
[[gnu::noinline]] int PriceCuts(const int32_t* __restrict piles,
                                const int32_t* __restrict ink_before,
                                const int32_t* __restrict ink_after, int slack, size_t size,
                                int32_t* __restrict prices, int32_t* __restrict tag_steps) {
  int highest = kMostSlack + 1;
  // With a whole number of vectors, the compiler makes vector code of it.
  for (size_t at = 0; at < size / PitchLattice::kMostLanes * PitchLattice::kMostLanes; ++at) {
    const int solid = ink_before[at] & ink_after[at];
    const int to_blank =
        (solid & 1) + (solid & solid >> 1 & 1) + (solid & solid >> 1 & solid >> 2 & 1);
    const int forced = -static_cast<int>(to_blank > slack);
    highest = std::max(highest, piles[at]);
    prices[at] = (piles[at] & forced) | (to_blank & ~forced);
    tag_steps[at] = 1 + (forced & 1 << PitchLattice::kForcedShift);
  }
  return highest;
}

int WholePitch(float pitch) {
  return std::max(static_cast<int>(pitch), kNarrowestPitch);
}

// What the searches of a row share: its piles and ink from the widest pitch before the first ink
// on, and room for their other numbers.
struct Row {
  Row(const TessOclPitchSearch& search, const Records<int32_t>& piles)
      : search(search), piles(piles), last_ink(piles.count - 1) {
    while (first_ink < last_ink && piles.data[first_ink] == 0) {
      ++first_ink;
    }
    while (last_ink > first_ink && piles.data[last_ink] == 0) {
      --last_ink;
    }
    const int widest = WholePitch(search.pitch + static_cast<float>(search.range));
    first_pile = first_ink - widest;
    size = ColumnsFor(widest) + PitchLattice::kMostLanes;
    numbers.reset(new int32_t[kKinds * static_cast<size_t>(size)]);
    int32_t* const own = Numbers(kPiles);
    const int skipped = std::max(first_pile, 0);
    int32_t* next = std::fill_n(own, skipped - first_pile, piles.data[0]);
    next = std::copy_n(piles.data + skipped,
                       std::min<ptrdiff_t>(piles.count - skipped, own + size - next), next);
    std::fill(next, own + size, piles.end()[-1]);
    ReadInk(own, size, Numbers(kInkBefore), Numbers(kInkAfter));
  }

  static void ReadInk(const int32_t* piles, int size, int32_t* ink_before, int32_t* ink_after) {
    uint32_t before = 0;
    uint32_t after = 0;
    for (int at = 0, mirrored = size - 1; at < size; ++at, --mirrored) {
      before = 2 * before + (piles[at] > 0 ? 1 : 0);
      after = 2 * after + (piles[mirrored] > 0 ? 1 : 0);
      ink_before[at] = static_cast<int32_t>(before);
      ink_after[mirrored] = static_cast<int32_t>(after);
    }
  }

  // All that a search reads, in whole vectors.
  int ColumnsFor(int pitch) const {
    constexpr int kLanes = PitchLattice::kMostLanes;
    const int edge = static_cast<int>(pitch * search.joined_edge);
    return ((last_ink - first_ink + 2 * pitch + edge + 2 * PitchLattice::kWordBits) / kLanes + 2) *
           kLanes;
  }

  enum Kind { kPiles, kInkBefore, kInkAfter, kPrices, kTagSteps, kFaults, kTags, kWidths, kKinds };
  int32_t* Numbers(Kind kind) const { return &numbers[kind * static_cast<size_t>(size)]; }

  const TessOclPitchSearch search;
  const Records<int32_t> piles;
  // Places among the piles.
  int first_ink = 0;
  int last_ink;
  int first_pile;
  int size;
  std::unique_ptr<int32_t[]> numbers;  // NOLINT(modernize-avoid-c-arrays): it is not cleared.
};

// For one pitch. Columns count from that far before the first ink.
class Search : PitchLattice {
 public:
  Search(const Row& row, float exact_pitch)
      : PitchLattice{},
        search_(row.search),
        piles_(row.piles),
        exact_pitch_(exact_pitch),
        first_pile_(row.first_ink - WholePitch(exact_pitch)),
        last_ink_(row.last_ink - first_pile_) {
    pitch = WholePitch(exact_pitch);
    slack = std::min(kMostSlack, (pitch - kNarrowestPitch) / 2);
    edge_ = static_cast<int>(pitch * search_.joined_edge);
    begin_ = pitch + slack + 1;
    tail_ = std::max(begin_, last_ink_ - slack);
    end_ = last_ink_ + pitch;
    const int size = row.ColumnsFor(pitch);
    const int shift = first_pile_ - row.first_pile;
    ink_before = row.Numbers(Row::kInkBefore) + shift;
    ink_after = row.Numbers(Row::kInkAfter) + shift;
    prices = row.Numbers(Row::kPrices);
    tag_steps = row.Numbers(Row::kTagSteps);
    faults = row.Numbers(Row::kFaults);
    tags = row.Numbers(Row::kTags);
    widths = row.Numbers(Row::kWidths);
    highest_pile_ = PriceCuts(row.Numbers(Row::kPiles) + shift, ink_before, ink_after, slack, size,
                              prices, tag_steps);
    PriceCutsAtDips();
    for (int at = tail_; at < size; ++at) {
      prices[at] = std::max(last_ink_ - at, 0);
      tag_steps[at] = 1;
    }
    for (int at = 0; at < begin_; ++at) {
      faults[at] = at > pitch ? (at - pitch) * (at - pitch) : 0;
      tags[at] = at << kStartShift;
    }
  }

  // Also finds the factor that gives the price of each imbalance.
  bool FitsInIntegers() {
    const int counts = (pitch + slack + 1) / 2;
    int price = 0;
    int most_factor = INT32_MAX;
    for (int count = 1; count <= counts && search_.balance_factor > 0; ++count) {
      const double exact = count * search_.balance_factor / search_.projection_scale;
      price = static_cast<int>(std::min<double>(exact, kDearest));
      imbalance_factor = std::max(imbalance_factor, (price * 65536 + count - 1) / count);
      most_factor = std::min(most_factor, (price * 65536 + 65535) / count);
    }
    const double dearest =
        highest_pile_ / std::min<double>(search_.projection_scale, 1) + price + kMostSlack;
    const int cuts = end_ / (pitch - slack) + 1;
    return imbalance_factor <= most_factor && dearest < kDearest && cuts < kTooManyForced &&
           dearest * dearest * (cuts + 1) < INT32_MAX;
  }

  void Solve(const LayoutRoutines* routines) {
    for (int at = begin_; at < end_;) {
      // A column of the tail must be closed before another can go on from it.
      const int stop = at < tail_ ? tail_ : std::min(at + pitch - slack, end_);
      int done = routines != nullptr && pitch - slack >= kFewestLanes
                     ? routines->extend_chains(*this, at, stop)
                     : at;
      if (done < stop) {
        ExtendChain(done++);
      }
      for (int column = std::max(at, tail_); column < done; ++column) {
        Close(column);
      }
      at = done;
    }
  }

  // No cuts if Tesseract would complain of the row.
  std::vector<int32_t> BestCuts(TessOclPitchFit& fit) const {
    if (ends_.first == 0) {
      return {};
    }
    // Tesseract takes the middle in the page's coordinates, and rounds towards zero.
    const int origin = search_.left + first_pile_;
    const int last = (ends_.first + ends_.last + 2 * origin) / 2 - origin;
    const auto [length, squares] = SumsOf(last, faults[last], tags[last]);
    const double spread = squares - length * length / ends_.cuts;
    if (spread < 0) {
      return {};
    }
    std::vector<int32_t> cuts((tags[last] & kCutsMask) + 1);
    int occupied = -1;
    int through_ink = 0;
    int at = last;
    for (auto cut = cuts.rbegin(); cut != cuts.rend(); ++cut, at -= at < begin_ ? 0 : widths[at]) {
      *cut = origin + at;
      int x = at - pitch + slack;
      while (x < at - slack && PileAt(x) == 0) {
        ++x;
      }
      occupied += x < at - slack ? 1 : 0;
      through_ink += at >= begin_ && at < tail_ && IsSolid(at) && tag_steps[at] == 1 ? 1 : 0;
    }
    fit = {exact_pitch_,
           static_cast<float>(occupied > 0 ? std::sqrt(spread / occupied) : exact_pitch_ * 10),
           static_cast<int16_t>(occupied), static_cast<int16_t>(through_ink)};
    return cuts;
  }

 private:
  // The piles at both ends go on for ever.
  int PileAt(int at) const {
    return piles_.data[std::clamp(first_pile_ + at, 0, piles_.count - 1)];
  }

  // Whether no blank column is within the slack.
  bool IsSolid(int at) const {
    return (~(ink_before[at] & ink_after[at]) & ((2 << slack) - 1)) == 0;
  }

  // Whether the ground rises on both sides of the column's level stretch, or ends there.
  bool IsDip(int at) const {
    const int32_t* const here = piles_.data + std::clamp(first_pile_ + at, 0, piles_.count - 1);
    const auto differs = [&](int32_t pile) { return pile != *here; };
    const auto before = std::find_if(std::make_reverse_iterator(here),
                                     std::make_reverse_iterator(piles_.begin()), differs);
    const int32_t* const after = std::find_if(here, piles_.end(), differs);
    return (before.base() == piles_.begin() || *before > *here) &&
           (after == piles_.end() || *after > *here);
  }

  // Far from any blank column, a cut near a dip is taken for one between two characters.
  void PriceCutsAtDips() {
    for (int at = begin_, inked_to = 0; at < tail_; ++at) {
      // Blank columns among the first few do not count.
      const int first = std::max({at - edge_, begin_, inked_to});
      int last = at + edge_;
      while (last >= first && (ink_before[last] & 1) != 0) {
        --last;
      }
      inked_to = at + edge_ + 1;
      if (last >= first) {
        at = last + edge_;
      } else if (at - edge_ >= pitch && IsSolid(at)) {
        PriceAtDip(at);
      }
    }
  }

  void PriceAtDip(int at) {
    for (int away = 0; away <= slack; ++away) {
      if (IsDip(at + away) || IsDip(at - away)) {
        const auto scaled = static_cast<float>(PileAt(at)) / search_.projection_scale;
        prices[at] = std::max(away, static_cast<int>(std::min<float>(scaled, kDearest)));
        tag_steps[at] = 1;
        return;
      }
    }
  }

  // The sum of a chain's widths, and that of the squares of its widths and prices.
  std::pair<double, double> SumsOf(int at, int fault, int tag) const {
    const int length = at - ((tag & kUnforcedMask) >> kStartShift);
    return {length, fault + 2.0 * pitch * length - 1.0 * pitch * pitch * (tag & kCutsMask)};
  }

  // With the rounding of FPCUTPT::assign.
  double CostOf(int at, int fault, int tag) const {
    const auto [length, squares] = SumsOf(at, fault, tag);
    const double mean = length / (tag & kCutsMask);
    const double mean_square = squares / (tag & kCutsMask);
    const double variance = search_.fuses_variance != 0 ? std::fma(-mean, mean, mean_square)
                                                        : mean_square - mean * mean;
    const double bias = mean - pitch;
    return search_.fuses_cost != 0 ? std::fma(bias, bias, variance) : bias * bias + variance;
  }

  // From the widest last cell down, a chain wins if it is cheaper and has no more forced cuts.
  void ExtendChain(int at) {
    double best_cost = std::numeric_limits<float>::max();
    int highest_tag = kNoChain - 1;
    faults[at] = widths[at] = 0;
    tags[at] = kNoChain;
    for (int width = pitch + slack; width >= pitch - slack; --width) {
      const int tag = tags[at - width] + tag_steps[at];
      if (tag > highest_tag) {
        continue;
      }
      size_t unlike = 0;
      for (int bit = 0, half = (width + 1) / 2; bit < half; bit += kWordBits) {
        unlike += std::bitset<kWordBits>((ink_after[at - width + bit] ^ ink_before[at - bit]) &
                                         ~0U >> std::max(kWordBits + bit - half, 0))
                      .count();
      }
      const int total = prices[at] + (static_cast<int>(unlike) * imbalance_factor >> 16);
      const int fault = faults[at - width] + total * total + (width - pitch) * (width - pitch);
      if (const double cost = CostOf(at, fault, tag); cost < best_cost) {
        best_cost = cost;
        highest_tag = tag | kUnforcedMask;
        faults[at] = fault;
        tags[at] = tag;
        widths[at] = width;
      }
    }
  }

  // The columns of the tail can only end a chain. A run of equally good ones is kept.
  void Close(int at) {
    const int tag = tags[at];
    const int forced = tag >> kForcedShift;
    const int cuts = tag & kCutsMask;
    tags[at] = kNoChain | (tag & kUnforcedMask);
    if (forced >= kTooManyForced || cuts + forced > ends_.cuts + ends_.forced ||
        forced > ends_.forced) {
      return;
    }
    const double cost = CostOf(at, faults[at], tag);
    if (forced < ends_.forced || cost < ends_.cost) {
      ends_ = {at, at, cuts, forced, cost};
    } else if (cost == ends_.cost && at == ends_.last + 1) {
      ends_.last = at;
    }
  }

  const TessOclPitchSearch search_;
  const Records<int32_t> piles_;
  const float exact_pitch_;
  const int first_pile_;  // That of column 0.
  const int last_ink_;
  int edge_;
  int begin_;  // A chain begins before it.
  int tail_;
  int end_;
  int highest_pile_ = 0;
  struct {
    int first = 0;
    int last = 0;
    int cuts = std::numeric_limits<int16_t>::max();
    int forced = std::numeric_limits<int16_t>::max();
    double cost = 0;
  } ends_;
};

bool InRange(const TessOclPitchSearch& search, int piles) {
  return search.pitch >= 0 && search.range >= 0 &&
         search.pitch + static_cast<float>(search.range) < kWidestPitch + 1 &&
         search.joined_edge >= 0 && search.joined_edge <= 2 && search.projection_scale > 0.01F &&
         search.balance_factor < 100 && piles > 0 && search.left >= -kFarthest &&
         search.left <= kFarthest - piles + 1;
}

struct Cutting {
  std::vector<int32_t> cuts;  // None if it is left to the caller.
  TessOclPitchFit fit{};
};

Cutting CutAt(const Row& row, int change, const LayoutRoutines* routines) {
  Cutting cutting;
  if (Search search(row, row.search.pitch + static_cast<float>(change)); search.FitsInIntegers()) {
    search.Solve(routines);
    cutting.cuts = search.BestCuts(cutting.fit);
  }
  return cutting;
}

// The pitches that count reach, on each side, to the first that fits worse than the given one. Of
// equally good ones, the given one wins, then a wider one, and then the nearer.
Cutting BestCutting(const Row& row, const LayoutRoutines* routines) {
  Cutting best = CutAt(row, 0, routines);
  const float given = best.fit.deviation;
  for (const int way : {1, -1}) {
    float last = given;
    for (int away = 1; away <= row.search.range && last <= given && !best.cuts.empty(); ++away) {
      Cutting other = CutAt(row, way * away, routines);
      last = other.fit.deviation;
      if (other.cuts.empty() || last < best.fit.deviation) {
        best = std::move(other);
      }
    }
  }
  return best;
}

void WithRoutines(Call& call, const LayoutRoutines* routines) {
  const auto search = OnlyRecord<TessOclPitchSearch>(call, "search");
  const Records<int32_t> piles(call, "piles");
  const auto [cuts, fit] =
      InRange(search, piles.count) ? BestCutting(Row(search, piles), routines) : Cutting{};
  std::copy(cuts.begin(), cuts.end(),
            MakeRecords<int32_t>(call, "cuts", TESSOCL_INTS, cuts.size()));
  *MakeRecords<TessOclPitchFit>(call, "fit", TESSOCL_INTS, 1) = fit;
}

void Native(Call& call) {
  WithRoutines(call, nullptr);
}

void Sample(StageSample& sample, uint32_t seed, SamplePurpose /*purpose*/) {
  std::minstd_rand random(seed + 1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const int pitch = 2 + below(seed % 8 == 1 ? 120 : 30);
  std::vector<int32_t> piles(1);
  for (const size_t length = 1 + below(700); piles.size() < length;) {
    std::generate_n(std::back_inserter(piles), 1 + below(pitch * (1 + below(3))),
                    [&] { return 1 + below(seed % 2 == 0 ? 3 : 40); });
    piles.resize(piles.size() + 1 + below(pitch));
  }
  const auto fuses = static_cast<int16_t>(below(2));
  const auto range = static_cast<int16_t>(below(3));
  sample.AddInput("search", TESSOCL_INTS,
                  std::vector<TessOclPitchSearch>{
                      {0.75, 1, static_cast<float>(pitch), 0.2F * static_cast<float>(2 + below(48)),
                       static_cast<int16_t>(below(600) - 300), range, fuses, fuses}});
  sample.AddInput("piles", TESSOCL_INTS, piles);
  sample.AddResult("cuts", TESSOCL_INTS);
  sample.AddResult("fit", TESSOCL_INTS);
}

}  // namespace

extern const ArrayStage kPitchCells = {
    {"pitch_cells", false, nullptr, 2e-6}, Native, Sample, nullptr, {}, WithRoutines};

}  // namespace tessocl
