// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "layout/tab_stops.h"

#include <algorithm>
#include <cmath>

#include "layout/blob_arrays.h"
#include "register/shortcut.h"

namespace tessocl::glue {

using tesseract::BLOBNBOX;

bool SetRuleEdges(const tesseract::GridBase& page, tesseract::ICOORD vertical,
                  tesseract::TabVector_LIST* lines, tesseract::BLOBNBOX_LIST* blobs) {
  if (blobs->empty() || !StagesApply() || !TESSOCL_SHORTCUT("hooks/tab-stops").On()) {
    return false;
  }
  const auto at = [](int place) { return static_cast<int16_t>(place); };
  const std::array<TessOclRuledPage, 1> frame = {
      {{{at(page.bleft().x()), at(page.bleft().y()), at(page.tright().x()), at(page.tright().y())},
        at(vertical.x()),
        at(vertical.y())}}};
  std::vector<TessOclLine> records;
  tesseract::TabVector_IT line(lines);
  for (line.mark_cycle_pt(); !line.cycled_list(); line.forward()) {
    const tesseract::TabVector& own = *line.data();
    records.push_back({at(own.startpt().x()), at(own.startpt().y()), at(own.endpt().x()),
                       at(own.endpt().y()), own.sort_key()});
  }
  std::vector<TessOclBox> boxes;
  AddBoxes(blobs, boxes);
  std::vector<TessOclEdges> edges;
  if (!RunArrays("rule_edges",
                 {ArrayIn("page", TESSOCL_INTS, frame), ArrayIn("lines", TESSOCL_INTS, records),
                  ArrayIn("boxes", TESSOCL_INTS, boxes)},
                 {ArrayOut("edges", TESSOCL_INTS, edges)}) ||
      edges.size() != boxes.size()) {
    return false;
  }
  tesseract::BLOBNBOX_IT blob(blobs);
  for (const TessOclEdges& own : edges) {
    blob.data()->set_left_rule(own.left);
    blob.data()->set_right_rule(own.right);
    blob.data()->set_left_crossing_rule(own.left_crossing);
    blob.data()->set_right_crossing_rule(own.right_crossing);
    blob.forward();
  }
  return TESSOCL_SHORTCUT("hooks/tab-stops").Take();
}

bool FindTabCandidates(tesseract::BlobGrid& grid, const TabRules& rules,
                       std::vector<BLOBNBOX*>* left, std::vector<BLOBNBOX*>* right) {
  if (!StagesApply() || !(std::abs(rules.gutter_by_height) < 30) ||
      !TESSOCL_SHORTCUT("hooks/tab-stops").On()) {
    return false;
  }
  const std::vector<BLOBNBOX*> blobs = BlobsIn(grid);
  std::vector<TessOclTabBlob> records;
  records.reserve(blobs.size());
  for (const BLOBNBOX* const blob : blobs) {
    records.emplace_back(RecordOf<TessOclTabBlob>(*blob)).gutter =
        std::max(rules.least_gutter,
                 static_cast<int>(blob->bounding_box().height() * rules.gutter_by_height));
  }
  const std::array<TessOclTabSearch, 1> search = {
      {{RecordOf(grid), rules.alignment, std::max(rules.least_gutter, rules.ragged_gutter)}}};
  std::vector<uint8_t> sides;
  if (blobs.empty() ||
      !RunArrays("tab_candidates",
                 {ArrayIn("search", TESSOCL_INTS, search), ArrayIn("blobs", TESSOCL_INTS, records)},
                 {ArrayOut("sides", TESSOCL_BYTES, sides)}, PlacesFor(blobs.size())) ||
      sides.size() != blobs.size()) {
    return false;
  }
  constexpr std::array<tesseract::TabType, 4> kTypes = {
      tesseract::TT_NONE, tesseract::TT_MAYBE_RAGGED, tesseract::TT_MAYBE_ALIGNED};
  for (size_t i = 0; i < blobs.size(); ++i) {
    blobs[i]->set_left_tab_type(kTypes[sides[i] % 4]);
    blobs[i]->set_right_tab_type(kTypes[sides[i] / 4 % 4]);
    if (sides[i] % 4 != TESSOCL_NO_TAB) {
      left->push_back(blobs[i]);
    }
    if (sides[i] / 4 != TESSOCL_NO_TAB) {
      right->push_back(blobs[i]);
    }
  }
  TESSOCL_SHORTCUT("hooks/tab-stops").Take();
  return true;
}

}  // namespace tessocl::glue
