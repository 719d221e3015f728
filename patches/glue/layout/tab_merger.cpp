// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "layout/tab_merger.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace tessocl::glue {

using tesseract::BLOBNBOX_C_IT;
using tesseract::TabVector;

TabMerger::TabMerger(const tesseract::ICOORD& vertical, tesseract::TabVector_LIST* stops, int reach)
    : vertical_(vertical), reach_(int64_t{reach} * std::max(1, std::abs(vertical.y()))) {
  std::vector<TabVector*> in_order;
  tesseract::TabVector_IT stop(stops);
  for (stop.mark_cycle_pt(); !stop.cycled_list(); stop.forward()) {
    in_order.push_back(stop.data());
  }
  int least = INT_MAX;
  for (auto later = in_order.rbegin(); later != in_order.rend(); ++later) {
    least = least_onwards_[*later] = std::min(least, (*later)->sort_key());
  }
}

TabMerger::~TabMerger() {
  for (auto& [vector, held] : held_) {
    held.list->shallow_clear();
    BLOBNBOX_C_IT end(held.list);
    for (const Blob& blob : held.blobs) {
      end.add_after_then_move(blob.blob);
    }
    vector->Fit(vertical_, true);
  }
}

bool TabMerger::OutOfReach(const TabVector& stop, TabVector* first) const {
  return first->sort_key() > stop.sort_key() + reach_ &&
         least_onwards_.at(first) > std::max<int64_t>(last_moved_, stop.sort_key() + reach_);
}

void TabMerger::Merge(Tab into, Tab from) {
  last_moved_ = std::max(last_moved_, least_onwards_.at(into.vector));
  if (into.blobs->empty()) {
    return;
  }
  std::vector<Blob> own = Take(into);
  const std::vector<Blob> others = Take(from);
  // As in MergeWith, where a blob that went to the end is then compared like the stop's own.
  std::vector<Blob> merged;
  merged.reserve(own.size() + others.size());
  size_t next = 0;
  for (const Blob& other : others) {
    while (own[next].bottom < other.bottom && next + 1 < own.size()) {
      merged.push_back(own[next++]);
    }
    if (own[next].bottom < other.bottom) {
      own.push_back(other);
    } else if (own[next].blob != other.blob) {
      merged.push_back(other);
    }
  }
  merged.insert(merged.end(), own.begin() + static_cast<ptrdiff_t>(next), own.end());

  // Of equals, Fit takes the first for a left stop and the last for a right one.
  const Blob* outermost = merged.data();
  const int margin = into.vector->IsLeftTab() ? 1 : 0;
  for (const Blob& blob : merged) {
    outermost = blob.outwards >= outermost->outwards + margin ? &blob : outermost;
  }
  BLOBNBOX_C_IT end(into.blobs);
  for (const Blob& blob : {merged.front(), *outermost, merged.back()}) {
    end.add_after_then_move(blob.blob);
  }
  held_[into.vector] = {into.blobs, std::move(merged)};
}

std::vector<TabMerger::Blob> TabMerger::Take(Tab tab) {
  std::vector<Blob> blobs;
  if (auto held = held_.extract(tab.vector)) {
    blobs = std::move(held.mapped().blobs);
  } else {
    const bool left = tab.vector->IsLeftTab();
    BLOBNBOX_C_IT blob(tab.blobs);
    for (blob.mark_cycle_pt(); !blob.cycled_list(); blob.forward()) {
      const tesseract::TBOX& box = blob.data()->bounding_box();
      const int side = left ? box.left() : box.right();
      const int low = TabVector::SortKey(vertical_, side, box.bottom());
      const int high = TabVector::SortKey(vertical_, side, box.top());
      blobs.push_back(
          {blob.data(), box.bottom(), left ? -std::min(low, high) : std::max(low, high)});
    }
  }
  tab.blobs->shallow_clear();
  return blobs;
}

}  // namespace tessocl::glue
