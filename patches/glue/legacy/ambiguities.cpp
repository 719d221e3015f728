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
#include "legacy/classifier_hooks.h"

namespace tessocl::glue {
namespace {

std::atomic<uint64_t> additions{0};

struct Places {
  uint64_t additions_before = 0;
  // By list and second character.
  std::unordered_map<const void*, std::map<int, tesseract::AmbigSpec_IT>> firsts;
};

}  // namespace

tesseract::AmbigSpec_IT FirstWithSecond(tesseract::AmbigSpec_LIST* list, int second) {
  auto& places = PerThread<Places>();
  if (const uint64_t now = additions; now != places.additions_before) {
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

void NoteNewAmbiguity() {
  ++additions;
}

}  // namespace tessocl::glue

#endif  // DISABLED_LEGACY_ENGINE
