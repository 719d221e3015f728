// SPDX-License-Identifier: Apache-2.0
//
// Vector code for the sums of the legacy classifier's matcher and pruner; see tessocl/legacy.h. In
// the matcher, a vector holds either a byte for each of a class's configurations, or the best
// evidence that one prototype has had, in falling order.

#ifndef TESSOCL_NATIVE_LEGACY_H_
#define TESSOCL_NATIVE_LEGACY_H_

#include <algorithm>

#include "native/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {

constexpr size_t kConfigurations = 32;
constexpr hn::CappedTag<uint8_t, kConfigurations> kSomeBytes;
constexpr size_t kByteLanes = hn::MaxLanes(kSomeBytes);
constexpr hn::Full128<uint8_t> kSixteenBytes;

struct alignas(32) ThirtyTwoBytes : std::array<uint8_t, 32> {};

inline uint64_t BitsAt(const uint32_t* words) {
  return words[0] | uint64_t{words[1]} << 32;
}

// As in UpdateTablesForFeature, whose clipping only touches distances that give no evidence.
inline int64_t Distance(const TessOclPrototype& line, const TessOclFeature& feature) {
  int64_t across = 2 * line.a * (feature.x - 128) - line.b * (feature.y - 128) + 512 * line.c;
  int64_t turn = int64_t{static_cast<int8_t>(feature.angle - line.angle)} * 256;
  across ^= across >> 63;
  turn ^= turn >> 63;
  return (across * across + turn * turn) >> 18;
}

// The lanes whose bits are set, from bit `first` on.
template <typename Tag>
HWY_INLINE auto Chosen(Tag tag, uint32_t bits, size_t first) {
  const uint64_t shifted = bits >> first;
  return hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t*>(&shifted));
}

// Puts the evidence in its place among the falling bytes.
HWY_INLINE void Insert(uint8_t evidence, ThirtyTwoBytes& best) {
  const auto fresh = hn::Set(kSixteenBytes, evidence);
  auto above = fresh;
  TESSOCL_EACH(half, 2) {
    const auto own = hn::Load(kSixteenBytes, &best[16 * half]);
    const auto before = hn::CombineShiftRightBytes<15>(kSixteenBytes, own, above);
    hn::Store(hn::Max(own, hn::Min(before, fresh)), kSixteenBytes, &best[16 * half]);
    above = own;
  }
}

HWY_INLINE int32_t TotalOfFirst(const ThirtyTwoBytes& best, size_t count) {
  constexpr hn::Repartition<uint64_t, decltype(kSomeBytes)> kTotals;
  auto totals = hn::Zero(kTotals);
  TESSOCL_EACH(i, kConfigurations / kByteLanes) {
    const auto own = hn::FirstN(kSomeBytes, count - std::min(count, i * kByteLanes));
    totals = hn::Add(
        totals, hn::SumsOf8(hn::IfThenElseZero(own, hn::Load(kSomeBytes, &best[i * kByteLanes]))));
  }
  return static_cast<int32_t>(hn::GetLane(hn::SumOfLanes(kTotals, totals)));
}

// The features go in groups. First the pairs of a feature and a prototype near it are listed, and
// then each is weighed in a loop that has no branch to mispredict.
constexpr size_t kFeatureGroup = 64;

// A pair is its feature times 64, plus its prototype. The listing writes a few past the end, which
// it returns. `met` gets the prototypes.
HWY_INLINE uint16_t* ListPairs(const TessOclPrototypeSet& set, uint64_t allowed,
                               const TessOclFeature* features, size_t count, uint16_t* end,
                               uint64_t& met) {
  uint64_t any = 0;
  for (size_t i = 0; i < count; ++i) {
    uint64_t bits = allowed & BitsAt(set.near_to[0][features[i].x / 4]) &
                    BitsAt(set.near_to[1][features[i].y / 4]) &
                    BitsAt(set.near_to[2][features[i].angle / 4]);
    any |= bits;
    uint16_t* next = end;
    end += hwy::PopCount(bits);
    do {
      TESSOCL_EACH(turn, 4) {
        *next++ = static_cast<uint16_t>(
            i * 64 + hwy::Num0BitsBelowLS1Bit_Nonzero64(bits | uint64_t{1} << 63));
        bits &= bits - 1;
      }
    } while (bits != 0);
  }
  met |= any;
  return end;
}

inline int Match(const TessOclMatch* given, int32_t* result) {
  constexpr hn::Rebind<uint8_t, decltype(kInt)> kNarrow;
  const TessOclMatch job = *given;
  const auto sets = static_cast<size_t>(job.set_count);
  ThirtyTwoBytes best_of_prototype[TESSOCL_PROTOTYPE_SETS][64];
  std::memset(best_of_prototype, 0, sets * sizeof best_of_prototype[0]);
  uint64_t met[TESSOCL_PROTOTYPE_SETS] = {};
  IntVector sums[kConfigurations / kLanes];
  // NOLINTNEXTLINE(modernize-loop-convert): it must be unrolled.
  TESSOCL_EACH(i, kConfigurations / kLanes) {
    sums[i] = hn::Zero(kInt);
  }
  int misses = 0;
  for (size_t first = 0; first < static_cast<size_t>(job.feature_count); first += kFeatureGroup) {
    const TessOclFeature* const features = job.features + first;
    const size_t count = std::min(kFeatureGroup, job.feature_count - first);
    ThirtyTwoBytes best_of_feature[kFeatureGroup];
    std::memset(best_of_feature, 0, count * sizeof best_of_feature[0]);
    for (size_t number = 0; number < sets; ++number) {
      const TessOclPrototypeSet& set = *job.sets[number];
      uint16_t pairs[kFeatureGroup * 64 + 8];
      const uint16_t* const end = ListPairs(set, BitsAt(job.allowed_prototypes + 2 * number),
                                            features, count, pairs, met[number]);
      for (const uint16_t* pair = pairs; pair != end; ++pair) {
        const TessOclPrototype& prototype = set.prototypes[*pair % 64];
        const uint32_t configurations = prototype.configurations[0];
        const int64_t distance = Distance(prototype, features[*pair / 64]);
        const auto evidence = static_cast<uint8_t>(job.evidence[distance % TESSOCL_DISTANCES] *
                                                   static_cast<int>(distance < TESSOCL_DISTANCES));
        uint8_t* const best = best_of_feature[*pair / 64].data();
        Insert(evidence, best_of_prototype[number][*pair % 64]);
        TESSOCL_EACH(i, kConfigurations / kByteLanes) {
          const auto own = hn::IfThenElseZero(Chosen(kSomeBytes, configurations, i * kByteLanes),
                                              hn::Set(kSomeBytes, evidence));
          hn::Store(hn::Max(own, hn::Load(kSomeBytes, best + i * kByteLanes)), kSomeBytes,
                    best + i * kByteLanes);
        }
      }
    }
    for (size_t feature = 0; feature < count; ++feature) {
      const uint8_t* const best = best_of_feature[feature].data();
      auto any = hn::Zero(kSomeBytes);
      TESSOCL_EACH(i, kConfigurations / kByteLanes) {
        any = hn::Or(
            any, hn::IfThenElseZero(Chosen(kSomeBytes, job.allowed_configurations, i * kByteLanes),
                                    hn::Load(kSomeBytes, best + i * kByteLanes)));
      }
      misses += hn::AllTrue(kSomeBytes, hn::Eq(any, hn::Zero(kSomeBytes))) ? 1 : 0;
      TESSOCL_EACH(i, kConfigurations / kLanes) {
        sums[i] = hn::Add(sums[i], hn::PromoteTo(kInt, hn::Load(kNarrow, best + i * kLanes)));
      }
    }
  }
  for (size_t number = 0; number < sets; ++number) {
    for (uint64_t rest = met[number]; rest != 0; rest &= rest - 1) {
      const size_t own = hwy::Num0BitsBelowLS1Bit_Nonzero64(rest);
      if (64 * number + own < static_cast<size_t>(job.prototype_count)) {
        const size_t length =
            std::min<size_t>(job.lengths[64 * number + own], TESSOCL_BEST_OF_PROTOTYPE);
        const IntVector total = hn::Set(kInt, TotalOfFirst(best_of_prototype[number][own], length));
        const uint32_t configurations = job.sets[number]->prototypes[own].configurations[0];
        TESSOCL_EACH(i, kConfigurations / kLanes) {
          sums[i] =
              hn::Add(sums[i], hn::IfThenElseZero(Chosen(kInt, configurations, i * kLanes), total));
        }
      }
    }
  }
  TESSOCL_EACH(i, kConfigurations / kLanes) {
    hn::StoreU(hn::IfThenElseZero(Chosen(kInt, job.allowed_configurations, i * kLanes), sums[i]),
               kInt, result + i * kLanes);
  }
  return misses;
}

// Five weights fit half a byte. So they are summed two classes a byte, and then one class a byte.
inline void AddRows(const uint8_t* const* rows, size_t row_count, size_t classes, int32_t* counts) {
  constexpr hn::Rebind<uint8_t, decltype(kInt)> kNarrow;
  constexpr size_t kAtOnce = 5;
  const auto alternate = hn::Set(kSomeBytes, 0x33);
  const auto low = hn::Set(kSomeBytes, 0x0f);
  for (size_t first = 0; first < classes; first += 4 * kByteLanes) {
    auto sums0 = hn::Zero(kSomeBytes);
    auto sums1 = sums0;
    auto sums2 = sums0;
    auto sums3 = sums0;
    for (size_t row = 0; row < row_count;) {
      auto even = hn::Zero(kSomeBytes);
      auto odd = even;
      for (const size_t end = std::min(row + kAtOnce, row_count); row < end; ++row) {
        const auto weights = hn::LoadU(kSomeBytes, rows[row] + first / 4);
        even = hn::Add(even, hn::And(weights, alternate));
        odd = hn::Add(odd, hn::And(hn::ShiftRight<2>(weights), alternate));
      }
      sums0 = hn::Add(sums0, hn::And(even, low));
      sums1 = hn::Add(sums1, hn::And(odd, low));
      sums2 = hn::Add(sums2, hn::ShiftRight<4>(even));
      sums3 = hn::Add(sums3, hn::ShiftRight<4>(odd));
    }
    alignas(64) uint8_t in_order[4 * kByteLanes];
    hn::StoreInterleaved4(sums0, sums1, sums2, sums3, kSomeBytes, in_order);
    for (size_t i = 0; i < std::min(4 * kByteLanes, classes - first); i += kLanes) {
      hn::StoreU(hn::Add(hn::LoadU(kInt, counts + first + i),
                         hn::PromoteTo(kInt, hn::Load(kNarrow, in_order + i))),
                 kInt, counts + first + i);
    }
  }
}

}  // namespace tessocl::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TESSOCL_NATIVE_LEGACY_H_
