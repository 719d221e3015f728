// SPDX-License-Identifier: Apache-2.0
//
// The stage "outlines": what Tesseract's find_components makes of a page before it sorts the blobs
// by size. "rules" has the four numbers of NestingRules. The results are "outlines", "steps" and
// "blobs".

#include "layout/outlines.h"

#include "image/job.h"
#include "oclkernels/embedded.h"
#include "stages/stage_work.h"

namespace tessocl::shapes {
namespace {

// As in outlines.cl and stroke_widths.cl.
constexpr size_t kHops = 12;
constexpr size_t kStripRows = 32;
enum Counter { kEdges, kHorizontalSteps, kTracingWords, kCounters };

NestingRules RulesOf(const Call& call) {
  std::array<double, 4> given{};
  std::memcpy(given.data(), call.Get("rules", TESSOCL_DOUBLES, sizeof given).data, sizeof given);
  // With a higher limit, Tesseract would weigh the members of members too.
  Require(WholeWithin(given[0], 0, 1000) && WholeWithin(given[1], 1, 1000) &&
              given[0] <= given[1] * (given[1] + 1) && Within(given[2], -1e6, 1e6) &&
              Within(given[3], -1e6, 1e6),
          "the edges_* variables have unusual values");
  return {static_cast<int>(given[0]), static_cast<int>(given[1]), given[2], given[3]};
}

void DeliverBlobs(Call& call, const Blobs& found) {
  Deliver(call, "outlines", TESSOCL_INTS, found.outlines);
  Deliver(call, "steps", TESSOCL_BYTES, found.steps);
  Deliver(call, "blobs", TESSOCL_WORDS, found.blobs);
}

void Native(Call& call) {
  const NestingRules rules = RulesOf(call);
  const BinaryPage page(call);
  Blobs found = Nest(Trace(page), page, rules);
  for (size_t i = 0; i < found.blobs.size(); ++i) {
    SetStrokeWidths(FindRidges(page, found.boxes[i]), found.boxes[i], found.blobs[i]);
  }
  DeliverBlobs(call, found);
}

class Kernels {
 public:
  explicit Kernels(StageWork& work)
      : work_(work),
        lane_(work.lane),
        page_(ExtentOf(work.call)),
        pixels_(work.Source("pixels", TESSOCL_WORDS, 4 * page_.size())) {}

  Tracing Trace() {
    const size_t words = (page_.width / 32 + size_t{1}) * page_.height;
    const Buffer counters = Zeros(kCounters);
    const Buffer numbers = lane_.Temporary(4 * words);
    Launch("number_edges", page_.height + 1, 24.0 * page_.words(),
           {pixels_, page_.width, page_.height, counters, numbers});
    std::vector<uint32_t> counts(kCounters);
    lane_.Download(counters, 0, {MutableBytesOf(counts)});
    const size_t count = counts[kEdges];
    if (count == 0) {
      return {};
    }
    const uint64_t steps = uint64_t{count} + counts[kHorizontalSteps];
    const uint64_t room = steps / 16 + steps / kShortestOutline * (kTracedWords + 1);
    Require(steps < 1 << 26, "the page has too many outlines for the device");

    const Buffer edges = lane_.Temporary(16 * count);
    Buffer links = lane_.Temporary(16 * count);
    Buffer spare = lane_.Temporary(16 * count);
    Launch("link_edges", words, 2000,
           {pixels_, page_.width, page_.height, numbers, count, edges, links});
    for (size_t covered = 1; covered < std::min<size_t>(count, kLongestOutline); covered *= kHops) {
      Launch("jump_links", count, 16.0 * kHops, {links, spare});
      std::swap(links, spare);
    }
    const Buffer& owners = spare;
    const Buffer records = lane_.Temporary(4 * room);
    Launch("open_outlines", count, 100, {edges, links, counters, room, records, owners});
    Launch("write_outlines", count, 200,
           {pixels_, page_.width, page_.height, numbers, edges, links, owners, room, records});
    lane_.Download(counters, 0, {MutableBytesOf(counts)});
    if (counts[kTracingWords] > room) {
      throw WrongResult("the device's outlines are longer than the page's edges");
    }
    Tracing tracing(counts[kTracingWords]);
    if (!tracing.empty()) {
      lane_.Download(records, 0, {MutableBytesOf(tracing)});
    }
    return tracing;
  }

  std::vector<BlobRidges> FindRidges(const std::vector<Box>& boxes) {
    struct Task {
      Box box;
      uint32_t first_item;
      uint32_t histograms;
      uint32_t bins;
    };
    std::vector<Task> tasks;
    tasks.reserve(boxes.size());
    uint64_t items = 0;
    uint32_t bins = 0;
    for (const Box& box : boxes) {
      const uint32_t own_bins = HistogramSize(box);
      tasks.push_back({box, static_cast<uint32_t>(items), bins, own_bins});
      items += Extent{box.right - box.left, box.bottom - box.top}.size();
      bins += 2 * own_bins;
      Require(items < 1 << 28 && bins < 1 << 28, "the blobs' boxes are too large for the device");
    }
    const Buffer table = lane_.Temporary(BytesOf(tasks).size);
    lane_.Upload(table, {BytesOf(tasks)});
    const Buffer distances = lane_.Temporary(static_cast<size_t>(page_.width) * page_.height);
    Launch("find_distances", page_.width * DivideUp(page_.height, kStripRows), 100.0 * kStripRows,
           {pixels_, page_.width, page_.height, distances});
    const Buffer histograms = Zeros(bins);
    Launch("count_ridges", items, 2000,
           {pixels_, page_.width, page_.height, distances, table, tasks.size(), histograms});
    std::vector<BlobRidges> ridges(boxes.size());
    const Buffer medians = lane_.Temporary(BytesOf(ridges).size);
    Launch("find_medians", 2 * boxes.size(), 200, {table, histograms, medians});
    lane_.Download(medians, 0, {MutableBytesOf(ridges)});
    return ridges;
  }

 private:
  void Launch(const char* kernel, size_t items, double cost_each, Arguments arguments) {
    lane_.RunItems(work_.Kernel(kernel), items, cost_each, arguments);
  }

  Buffer Zeros(size_t words) {
    Buffer buffer = lane_.Temporary(4 * words);
    Launch("clear_words", words, 1, {buffer});
    return buffer;
  }

  StageWork& work_;
  Lane& lane_;
  const Extent page_;
  const Buffer pixels_;
};

void Run(StageWork& work) {
  const NestingRules rules = RulesOf(work.call);
  Kernels kernels(work);
  Blobs found = Nest(kernels.Trace(), ExtentOf(work.call), rules);
  if (!found.blobs.empty()) {
    const std::vector<BlobRidges> ridges = kernels.FindRidges(found.boxes);
    for (size_t i = 0; i < ridges.size(); ++i) {
      SetStrokeWidths(ridges[i], found.boxes[i], found.blobs[i]);
    }
  }
  DeliverBlobs(work.call, found);
}

void Sample(StageSample& sample, uint32_t seed, SamplePurpose purpose) {
  AddSamplePage(sample, seed, purpose);
  sample.AddInput("rules", TESSOCL_DOUBLES, std::vector<double>{45, 10, 0.5, 0.875});
  sample.AddResult("outlines", TESSOCL_INTS);
  sample.AddResult("steps", TESSOCL_BYTES);
  sample.AddResult("blobs", TESSOCL_WORDS);
}

}  // namespace

extern const ArrayStage kOutlinesStage = {
    {"outlines", true, "", 6e-6},
    Native,
    Sample,
    Run,
    {kernels::kBinaryPage, kernels::kOutlines, kernels::kStrokeWidths}};

}  // namespace tessocl::shapes
