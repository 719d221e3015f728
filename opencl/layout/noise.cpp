// SPDX-License-Identifier: Apache-2.0
//
// The stage "noise": what Tesseract's ComputeNonTextMask knows before it draws.

#include <climits>

#include "layout/box_cells.h"
#include "oclkernels/embedded.h"

namespace tessocl {
namespace boxes {
namespace {

#include "oclkernels/noise.cl"

// A work-item may read all of a cell's pixels.
constexpr int kLargestCellOnDevice = 256;

size_t MaskWords(const TessOclNoiseSearch& search) {
  return DivideUp(search.width, 32) * search.height;
}

struct Job {
  explicit Job(Call& call)
      : boxes(call, "boxes"),
        search(Checked(OnlyRecord<TessOclNoiseSearch>(call, "search"))),
        kinds(call.Get("kinds", TESSOCL_BYTES, search.first_large)),
        pictures(call.Get("pixels", TESSOCL_WORDS, 4 * MaskWords(search))),
        lists(search.grid, boxes.data, sizeof(TessOclBox), search.first_large, true),
        counts(static_cast<size_t>(search.grid.columns) * search.grid.rows),
        density(counts.size()),
        verdicts(boxes.count, kUnjudged),
        view{search,        lists.view(),   boxes.data,     static_cast<const uint8_t*>(kinds.data),
             counts.data(), density.data(), verdicts.data()} {}

  TessOclNoiseSearch Checked(const TessOclNoiseSearch& given) const {
    const TessOclGrid& grid = given.grid;
    CheckGrid(grid);
    const auto covers = [&](int cells, int side) {
      return side >= 1 && side <= 32767 - grid.cell_size &&
             cells == (side + grid.cell_size - 1) / grid.cell_size;
    };
    Require(grid.left == 0 && grid.bottom == 0 && covers(grid.columns, given.width) &&
                covers(grid.rows, given.height),
            "the grid is not the page's");
    Require(boxes.count > 0 && given.first_large >= 0 && given.first_large <= boxes.count &&
                std::all_of(boxes.begin(), boxes.end(), IsProper),
            "a blob is out of range");
    return given;
  }

  void Count() {
    for (size_t cell = 0; cell < counts.size(); ++cell) {
      counts[cell] = CountOf(&view, static_cast<int>(cell));
    }
  }

  void Finish(Call& call) {
    for (int blob = 0; blob < boxes.count; ++blob) {
      if (verdicts[blob] == kUnjudged) {
        verdicts[blob] = VerdictOn(&view, blob, INT_MAX);
      }
    }
    std::copy(density.begin(), density.end(),
              MakeRecords<int>(call, "density", TESSOCL_INTS, density.size()));
    std::copy(verdicts.begin(), verdicts.end(),
              MakeRecords<uint8_t>(call, "no_text", TESSOCL_BYTES, verdicts.size()));
  }

  const Records<TessOclBox> boxes;
  const TessOclNoiseSearch search;
  const Input& kinds;
  const Input& pictures;
  const CellLists lists;
  std::vector<int> counts;
  std::vector<int> density;
  std::vector<uint8_t> verdicts;
  const NoiseJob view;
};

void Native(Call& call) {
  Job job(call);
  job.Count();
  int* density = job.density.data();
  for (int row = 0; row < job.search.grid.rows; ++row) {
    for (int column = 0; column < job.search.grid.columns; ++column) {
      *density++ = DensityOf(&job.view, static_cast<const uint*>(job.pictures.data), column, row);
    }
  }
  job.Finish(call);
}

void Run(StageWork& work) {
  Job job(work.call);
  Require(
      job.search.grid.cell_size <= kLargestCellOnDevice && job.lists.LongestList() <= kMostTurns,
      "the cells are too large for the device");
  Lane& lane = work.lane;
  const Buffer arrays = job.lists.Upload(lane, {&job.search, sizeof job.search}, job.boxes.bytes());
  const Buffer kinds = work.Source("kinds", TESSOCL_BYTES);
  const Buffer pictures = work.Source("pixels", TESSOCL_WORDS);
  const Buffer counts = lane.Temporary(BytesOf(job.counts).size);
  const Buffer density = lane.Temporary(BytesOf(job.density).size);
  const Buffer verdicts = lane.Temporary(job.verdicts.size());
  const size_t first_large = job.search.first_large;
  int step = 0;
  for (const size_t items :
       {job.counts.size(), job.counts.size(), first_large, job.verdicts.size() - first_large}) {
    lane.RunItems(work.Kernel("find_noise"), items, step < 3 ? 200 : 5000,
                  {step, arrays, kinds, pictures, kMostTurns, counts, density, verdicts});
    ++step;
  }
  const Lane::Downloads downloads(lane);
  downloads.Add(density, 0, MutableBytesOf(job.density));
  lane.Download(verdicts, 0, {MutableBytesOf(job.verdicts)});
  if (std::find(job.verdicts.begin(), job.verdicts.end(), kUnjudged) != job.verdicts.end()) {
    job.Count();
  }
  job.Finish(work.call);
}

void Sample(StageSample& sample, uint32_t seed, SamplePurpose purpose) {
  std::minstd_rand random(seed + 1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const bool control = purpose == SamplePurpose::kControl;
  // The largest have blobs on which a work-item gives up.
  const int cells = control ? 3 : seed % 10 == 9 ? 90 : 5 + below(30);
  const TessOclGrid grid = {(control ? 12 : 8) + below(control ? 4 : 30), 0, 0, cells, cells};
  const int side = cells * grid.cell_size - below(grid.cell_size);
  std::vector<TessOclBox> boxes = SampleBoxes(random, grid, control ? 8 : 1 + below(cells * cells));
  const auto large = std::stable_partition(boxes.begin(), boxes.end(), [&](const TessOclBox& box) {
    return box.top - box.bottom <= grid.cell_size;
  });
  const TessOclNoiseSearch search = {grid, side, side, static_cast<int>(large - boxes.begin())};
  std::vector<uint8_t> kinds(search.first_large);
  const int letters = 1 + below(8);
  std::generate(kinds.begin(), kinds.end(),
                [&] { return min<int>(below(2 + letters), TESSOCL_LETTER); });
  std::vector<uint32_t> pictures(MaskWords(search));
  for (uint32_t& word : pictures) {
    word = below(grid.cell_size) == 0 ? uint32_t{1} << below(32) : 0;
  }
  sample.AddInput("search", TESSOCL_INTS, std::vector{search});
  sample.AddInput("boxes", TESSOCL_INTS, boxes);
  sample.AddInput("kinds", TESSOCL_BYTES, kinds);
  sample.AddInput("pixels", TESSOCL_WORDS, pictures);
  sample.AddResult("density", TESSOCL_INTS);
  sample.AddResult("no_text", TESSOCL_BYTES);
}

}  // namespace
}  // namespace boxes

extern const ArrayStage kNoise = {{"noise", false, nullptr, 1e-6},
                                  boxes::Native,
                                  boxes::Sample,
                                  boxes::Run,
                                  {kernels::kBlobs, kernels::kBoxCells, kernels::kNoise}};

}  // namespace tessocl
