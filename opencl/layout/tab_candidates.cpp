// SPDX-License-Identifier: Apache-2.0
//
// The stage "tab_candidates": which sides of each blob may be on a tab stop.

#include <climits>

#include "layout/box_cells.h"
#include "oclkernels/embedded.h"

namespace tessocl {
namespace boxes {
namespace {

#include "oclkernels/tab_candidates.cl"

struct Job {
  explicit Job(Call& call)
      : blobs(call, "blobs"),
        search(Checked(OnlyRecord<TessOclTabSearch>(call, "search"))),
        lists(search.grid, &blobs.data->box, sizeof(TessOclTabBlob), blobs.count, false),
        view{search, lists.view(), blobs.data},
        sides(blobs.count, kTabsUnfinished) {}

  TessOclTabSearch Checked(const TessOclTabSearch& given) const {
    CheckGrid(given.grid);
    const auto fits = [](int length) { return (length > -(1 << 20)) & (length < 1 << 20); };
    bool proper = blobs.count > 0 && fits(given.alignment) && fits(given.ragged_gutter);
    for (const TessOclTabBlob& blob : blobs) {
      proper &= IsProper(blob.box) & fits(blob.gutter);
    }
    Require(proper, "a blob or a gutter is out of range");
    return given;
  }

  void Finish(Call& call) {
    auto* const result = MakeRecords<uint8_t>(call, "sides", TESSOCL_BYTES, sides.size());
    for (int blob = 0; blob < blobs.count; ++blob) {
      result[blob] =
          sides[blob] != kTabsUnfinished ? sides[blob] : TabSidesOf(&view, blob, INT_MAX);
    }
  }

  const Records<TessOclTabBlob> blobs;
  const TessOclTabSearch search;
  const CellLists lists;
  const TabJob view;
  std::vector<uint8_t> sides;
};

void Native(Call& call) {
  Job(call).Finish(call);
}

void Run(StageWork& work) {
  Job job(work.call);
  Lane& lane = work.lane;
  const Buffer sides = lane.Temporary(job.sides.size());
  lane.RunItems(work.Kernel("judge_tab_sides"), job.sides.size(), 2000,
                {job.lists.Upload(lane, {&job.search, sizeof job.search}, job.blobs.bytes()),
                 kMostTurns, sides});
  lane.Download(sides, 0, {MutableBytesOf(job.sides)});
  job.Finish(work.call);
}

void Sample(StageSample& sample, uint32_t seed, SamplePurpose purpose) {
  std::minstd_rand random(seed + 1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const bool control = purpose == SamplePurpose::kControl;
  const int cells = control ? 3 : 5 + below(50);
  const TessOclGrid grid = {8 + below(20), -below(50), -below(50), cells, cells};
  std::vector<TessOclTabBlob> blobs;
  for (const TessOclBox& box : SampleBoxes(random, grid, control ? 7 : 1 + below(cells * 20))) {
    blobs.push_back({box, static_cast<int16_t>(box.left - below(400)),
                     static_cast<int16_t>(box.right + below(400)), below(20) == 0 ? below(4) : 0,
                     below(grid.cell_size)});
  }
  sample.AddInput("search", TESSOCL_INTS,
                  std::vector<TessOclTabSearch>{{grid, below(10), below(5 * grid.cell_size)}});
  sample.AddInput("blobs", TESSOCL_INTS, blobs);
  sample.AddResult("sides", TESSOCL_BYTES);
}

}  // namespace
}  // namespace boxes

extern const ArrayStage kTabCandidates = {
    {"tab_candidates", false, nullptr, 1.1e-5},
    boxes::Native,
    boxes::Sample,
    boxes::Run,
    {kernels::kBlobs, kernels::kBoxCells, kernels::kTabCandidates}};

}  // namespace tessocl
