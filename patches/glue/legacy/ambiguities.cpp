// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#ifndef DISABLED_LEGACY_ENGINE

#include <atomic>
#include <climits>
#include <map>
#include <unordered_map>

#include "base/per_thread.h"
#include "legacy/ambiguities_hooks.h"

namespace tessocl::glue {
namespace {

std::atomic<uint64_t> loads{0};

struct Places {
  uint64_t loads_before = 0;
  // By list and second character.
  std::unordered_map<const void*, std::map<int, tesseract::AmbigSpec_IT>> firsts;
};

}  // namespace

bool AmbiguityLoad::Less::operator()(const tesseract::AmbigSpec* one,
                                     const tesseract::AmbigSpec* other) const {
  constexpr auto kCompare = tesseract::UnicharIdArrayUtils::compare;
  const int order = kCompare(&one->wrong_ngram[0], &other->wrong_ngram[0]);
  return order != 0 ? order < 0
                    : kCompare(&one->correct_fragments[0], &other->correct_fragments[0]) < 0;
}

bool AmbiguityLoad::Add(tesseract::AmbigSpec_LIST* list, tesseract::AmbigSpec* entry) {
  auto& own = current->entries_[list];
  for (tesseract::AmbigSpec_IT earlier(list); !earlier.empty(); earlier.forward()) {
    own.insert(own.end(), earlier.extract());
  }
  return own.insert(entry).second;
}

AmbiguityLoad::~AmbiguityLoad() {
  for (const auto& [list, own] : entries_) {
    tesseract::AmbigSpec_IT end(list);
    for (tesseract::AmbigSpec* const entry : own) {
      end.add_after_then_move(entry);
    }
  }
  ++loads;
}

tesseract::AmbigSpec_IT FirstWithSecond(tesseract::AmbigSpec_LIST* list, int second) {
  auto& places = PerThread<Places>();
  if (const uint64_t now = loads; now != places.loads_before) {
    places = {now, {}};
  }
  auto& firsts = places.firsts[list];
  if (firsts.empty() || firsts.rbegin()->first != INT_MAX) {
    tesseract::AmbigSpec_IT place(list);
    for (place.mark_cycle_pt(); !place.cycled_list(); place.forward()) {
      firsts.try_emplace(place.data()->wrong_ngram[1], place);
    }
    firsts.try_emplace(INT_MAX, place);
  }
  return firsts.lower_bound(second)->second;
}

}  // namespace tessocl::glue

#endif  // DISABLED_LEGACY_ENGINE
