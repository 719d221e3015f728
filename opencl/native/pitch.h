// SPDX-License-Identifier: Apache-2.0
//
// Vector code that finds the cheapest cuts of a fixed-pitch row into cells; see
// layout/pitch_lattice.h. The lanes of a vector are adjacent columns. A column depends on those a
// cell to its left, so a vector may have no more lanes than the narrowest cell has columns.

#ifndef TESSOCL_NATIVE_PITCH_H_
#define TESSOCL_NATIVE_PITCH_H_

#include <algorithm>

#include "layout/pitch_lattice.h"
#include "native/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {

// For the cells of that width that end at the columns: how many of their columns are unlike their
// mirror images.
template <typename Ints>
HWY_INLINE auto Imbalances(Ints ints, const PitchLattice& lattice, int at, int width) {
  constexpr int kBits = PitchLattice::kWordBits;
  const hn::RebindToUnsigned<Ints> words;
  auto count = hn::Zero(words);
  for (int bit = 0, half = (width + 1) / 2; bit < half; bit += kBits) {
    const auto unlike = hn::Xor(hn::LoadU(ints, lattice.ink_after + at - width + bit),
                                hn::LoadU(ints, lattice.ink_before + at - bit));
    const auto inside = hn::Set(words, ~0U >> std::max(kBits + bit - half, 0));
    count = hn::Add(count, hn::PopulationCount(hn::And(hn::BitCast(words, unlike), inside)));
  }
  return hn::BitCast(ints, count);
}

template <size_t kMost>
int ExtendChainsBy(const PitchLattice& given, int at, int end) {
  using Lattice = PitchLattice;
  const Lattice lattice = given;
  const hn::CappedTag<int32_t, kMost> ints;
  const hn::RebindToFloat<decltype(ints)> floats;
  const auto all = [&](int value) HWY_ATTR { return hn::Set(ints, value); };
  const auto clearly_under = [&](auto a, auto b) HWY_ATTR {
    const auto raised = hn::Add(hn::Mul(a, hn::Set(floats, 1.000001F)), hn::Set(floats, 1e-6F));
    return hn::RebindMask(ints, hn::Lt(raised, b));
  };
  for (; at < end; at += static_cast<int>(hn::Lanes(ints))) {
    const auto price = hn::LoadU(ints, lattice.prices + at);
    const auto tag_step = hn::LoadU(ints, lattice.tag_steps + at);
    auto best_cost = hn::Set(floats, 1e30F);
    auto best_fault = all(0);
    auto best_tag = all(Lattice::kNoChain - 1);
    auto best_width = all(0);
    auto doubtful = hn::FirstN(ints, 0);
    for (int more = lattice.slack; more >= -lattice.slack; --more) {
      const int width = lattice.pitch + more;
      const auto total =
          hn::Add(price, hn::ShiftRight<16>(hn::Mul(Imbalances(ints, lattice, at, width),
                                                    all(lattice.imbalance_factor))));
      const auto fault = hn::Add(hn::Add(hn::Mul(total, total), all(more * more)),
                                 hn::LoadU(ints, lattice.faults + at - width));
      const auto tag = hn::Add(hn::LoadU(ints, lattice.tags + at - width), tag_step);
      const auto cost = hn::Div(hn::ConvertTo(floats, fault),
                                hn::ConvertTo(floats, hn::And(tag, all(Lattice::kCutsMask))));
      const auto more_forced = hn::Gt(tag, hn::Or(best_tag, all(Lattice::kUnforcedMask)));
      const auto cheaper = clearly_under(cost, best_cost);
      const auto same = hn::Eq(hn::Or(hn::Xor(fault, best_fault),
                                      hn::And(hn::Xor(tag, best_tag), all(Lattice::kUnforcedMask))),
                               all(0));
      const auto decided =
          hn::Or(hn::Or(more_forced, same), hn::Or(cheaper, clearly_under(best_cost, cost)));
      doubtful = hn::Or(doubtful, hn::Not(decided));
      const auto wins = hn::AndNot(more_forced, cheaper);
      best_cost = hn::IfThenElse(hn::RebindMask(floats, wins), cost, best_cost);
      best_fault = hn::IfThenElse(wins, fault, best_fault);
      best_tag = hn::IfThenElse(wins, tag, best_tag);
      best_width = hn::IfThenElse(wins, all(width), best_width);
    }
    hn::StoreU(best_fault, ints, lattice.faults + at);
    hn::StoreU(hn::IfThenElse(hn::Gt(best_width, all(0)), best_tag, all(Lattice::kNoChain)), ints,
               lattice.tags + at);
    hn::StoreU(best_width, ints, lattice.widths + at);
    if (!hn::AllFalse(ints, doubtful)) {
      return std::min(at + static_cast<int>(hn::FindFirstTrue(ints, doubtful)), end);
    }
  }
  return end;
}

inline int ExtendChains(const PitchLattice& lattice, int at, int end) {
  return lattice.pitch - lattice.slack >= PitchLattice::kMostLanes
             ? ExtendChainsBy<PitchLattice::kMostLanes>(lattice, at, end)
             : ExtendChainsBy<PitchLattice::kFewestLanes>(lattice, at, end);
}

}  // namespace tessocl::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TESSOCL_NATIVE_PITCH_H_
