// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "layout/neighbours.h"

#include "layout/blob_arrays.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

using tesseract::BLOBNBOX;

static_assert(tesseract::BND_LEFT == 0 && tesseract::BND_BELOW == 1 && tesseract::BND_RIGHT == 2);

bool Wanted() {
  return StagesApply() && TESSOCL_SHORTCUT("hooks/grading").On();
}

// Unless the stage finds the flows, each blob gets `flows`, or keeps its own if that is 0.
bool Link(tesseract::BlobGrid& grid, std::vector<BLOBNBOX*> blobs, int steps, int flows) {
  const bool finds_flows = (steps & TESSOCL_FIND_FLOWS) != 0;
  std::vector<TessOclBlob> records;
  records.reserve(blobs.size());
  for (BLOBNBOX* const blob : blobs) {
    TessOclBlob& record = records.emplace_back(RecordOf<TessOclBlob>(*blob));
    record.strokes[0] = blob->horz_stroke_width();
    record.strokes[1] = blob->vert_stroke_width();
    record.strokes[2] = blob->area_stroke_width();
    // That sets the blob's directions, as Tesseract's own loop would do again.
    if (finds_flows && blob->DefiniteIndividualFlow()) {
      record.flags |= blob->horz_possible() ? TESSOCL_ACROSS : TESSOCL_DOWN;
    }
  }
  const std::array<TessOclNeighbourSearch, 1> search = {{{RecordOf(grid), steps}}};
  std::vector<TessOclLinks> links;
  if (blobs.empty() ||
      !RunArrays("neighbours",
                 {ArrayIn("search", TESSOCL_INTS, search), ArrayIn("blobs", TESSOCL_INTS, records)},
                 {ArrayOut("links", TESSOCL_INTS, links)}, PlacesFor(blobs.size())) ||
      links.size() != blobs.size()) {
    return false;
  }
  blobs.push_back(nullptr);
  for (size_t i = 0; i < links.size(); ++i) {
    BLOBNBOX& blob = *blobs[i];
    const int flags = links[i].flags | flows;
    for (int side = 0; side < tesseract::BND_COUNT; ++side) {
      blob.set_neighbour(static_cast<tesseract::BlobNeighbourDir>(side),
                         blobs[std::min<size_t>(links[i].to[side], links.size())],
                         (flags & TESSOCL_ALIKE << side) != 0);
    }
    if ((flags & TESSOCL_IS_RULE) != 0) {
      const tesseract::TBOX& box = blob.bounding_box();
      blob.set_region_type(box.width() > box.height() ? tesseract::BRT_HLINE
                                                      : tesseract::BRT_VLINE);
    }
    if (finds_flows || flows != 0) {
      blob.set_horz_possible((flags & TESSOCL_ACROSS) != 0);
      blob.set_vert_possible((flags & TESSOCL_DOWN) != 0);
    }
  }
  TESSOCL_SHORTCUT("hooks/grading").Take();
  return true;
}

}  // namespace

bool FindNeighbours(tesseract::BlobGrid& grid, tesseract::BLOBNBOX_LIST* blobs) {
  // Without flows, the order counts only between equal boxes, which a grid leaves as they come.
  std::vector<BLOBNBOX*> listed;
  tesseract::BLOBNBOX_IT blob(blobs);
  for (blob.mark_cycle_pt(); !blob.cycled_list(); blob.forward()) {
    listed.push_back(blob.data());
  }
  return Wanted() && BlobsIn(grid).empty() && Link(grid, std::move(listed), 0, 0);
}

bool FindLeaderNeighbours(tesseract::BlobGrid& grid) {
  return Wanted() && Link(grid, BlobsIn(grid), TESSOCL_FOR_LEADERS, 0);
}

bool FindFlows(tesseract::BlobGrid& grid, bool find_rules, bool only_horizontal,
               bool only_vertical) {
  // With one direction, smoothing has nothing to change.
  const int flows = only_vertical ? TESSOCL_DOWN : only_horizontal ? TESSOCL_ACROSS : 0;
  const int steps = TESSOCL_CUT_LINKS | (find_rules ? TESSOCL_FIND_RULES : 0) |
                    (flows == 0 ? TESSOCL_FIND_FLOWS : 0);
  return Wanted() && Link(grid, BlobsIn(grid), steps, flows);
}

}  // namespace tessocl::glue
