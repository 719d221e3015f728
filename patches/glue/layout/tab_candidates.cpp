// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "layout/tab_candidates.h"

#include <algorithm>
#include <cmath>

#include "layout/blob_arrays.h"
#include "register/shortcut.h"

namespace tessocl::glue {

using tesseract::BLOBNBOX;

bool FindTabCandidates(tesseract::BlobGrid& grid, const TabRules& rules,
                       std::vector<BLOBNBOX*>* left, std::vector<BLOBNBOX*>* right) {
  if (!StagesOnBlobsApply() || !(std::abs(rules.gutter_by_height) < 30) ||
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
