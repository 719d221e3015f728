// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "layout/rule_edges.h"

#include <algorithm>

#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

constexpr int kBand = 64;

int BandOf(const tesseract::GridBase& page, int y) {
  return (std::clamp<int>(y, page.bleft().y(), page.tright().y()) - page.bleft().y()) / kBand;
}

}  // namespace

RuleEdges::RuleEdges(const tesseract::GridBase& page, tesseract::ICOORD vertical,
                     tesseract::TabVector_LIST* lines)
    : page_(page), vertical_(vertical) {
  tesseract::TabVector_IT line(lines);
  for (line.mark_cycle_pt(); !line.cycled_list(); line.forward()) {
    lines_.push_back(line.data());
    keys_.push_back(line.data()->sort_key());
  }
  // In another order, Tesseract's answer depends on where its last search ended.
  if (!std::is_sorted(keys_.begin(), keys_.end()) || page.tright().y() < page.bleft().y() ||
      !TESSOCL_SHORTCUT("hooks/tab-stops").Take()) {
    return;
  }
  bands_.resize(BandOf(page, page.tright().y()) + 1);
  for (size_t index = 0; index < lines_.size(); ++index) {
    for (int band = std::max(BandOf(page, lines_[index]->startpt().y()) - 1, 0);
         band <= BandOf(page, lines_[index]->endpt().y()); ++band) {
      bands_[band].push_back(static_cast<int>(index));
    }
  }
}

// Follows TabFind::RightTabForBox if kWay is 1, and LeftTabForBox if it is -1.
template <int kWay>
inline int RuleEdges::Find(const tesseract::TBOX& box, int x, int band_number) const {
  const int y = (box.top() + box.bottom()) / 2;
  const auto [low, high] =
      std::minmax({tesseract::TabVector::SortKey(vertical_, x, (y + page_.tright().y()) / 2),
                   tesseract::TabVector::SortKey(vertical_, x, (y + page_.bleft().y()) / 2)});
  // It starts at the first line whose key is far enough that way, or else at the last.
  const std::vector<int>& band = bands_[band_number];
  const int last = static_cast<int>(keys_.size()) - 1;
  const auto before = [&, low = low, high = high](int index) {
    return kWay > 0 ? keys_[index] < low && index < last : keys_[index] <= high || index == 0;
  };
  auto at = std::partition_point(band.begin(), band.end(), before) - band.begin() - (kWay < 0);
  int edge = kWay > 0 ? page_.tright().x() : page_.bleft().x();
  for (int best = -1; at >= 0 && at < static_cast<ptrdiff_t>(band.size()); at += kWay) {
    const int index = band[at];
    // Tesseract stops after the first line that is too far beyond the best, at whatever height.
    if (best >= 0 && kWay * (int64_t{keys_[index - kWay]} - keys_[best]) > high - low) {
      break;
    }
    if (lines_[index]->VOverlap(box.top(), box.bottom()) <= 0) {
      continue;
    }
    if (const int line_x = lines_[index]->XAtY(y);
        kWay * (line_x - x) >= 0 && (best < 0 || kWay * (line_x - edge) < 0)) {
      best = index;
      edge = line_x;
    }
  }
  return edge;
}

bool RuleEdges::Set(tesseract::BLOBNBOX* blob) const {
  const tesseract::TBOX& box = blob->bounding_box();
  if (bands_.empty() || BandOf(page_, box.top()) > BandOf(page_, box.bottom()) + 1) {
    return false;
  }
  const int band = BandOf(page_, box.bottom());
  const int middle = (box.left() + box.right()) / 2;
  blob->set_left_rule(Find<-1>(box, box.left(), band));
  blob->set_right_rule(Find<1>(box, box.right(), band));
  blob->set_left_crossing_rule(Find<-1>(box, middle, band));
  blob->set_right_crossing_rule(Find<1>(box, middle, band));
  return true;
}

}  // namespace tessocl::glue
