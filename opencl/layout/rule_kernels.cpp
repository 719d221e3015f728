// SPDX-License-Identifier: Apache-2.0
//
// No launch depends on what an earlier one has found, so a call waits only for its results: first
// for their lengths, and then for them.

#include "layout/rule_kernels.h"

#include <climits>

#include "layout/seed_fill.h"
#include "layout/word_kernels.h"

namespace tessocl::shapes {
namespace {

// As in components.cl and rules.cl.
struct Component {
  Box box;
  int32_t first_pixel = 0;
  int32_t plane = 0;
  int32_t thickness = 0;
  int32_t ink = 0;
  int32_t crossings = 0;
};
enum BoxWork { kMarkSurroundings, kSurvey, kClearIfFalse, kClear };
constexpr size_t kSlices = 64;
constexpr size_t kBand = 128;
constexpr size_t kBoxesAtOnce = 1024;

// As many as the counter and `given` say together.
struct Components {
  Buffer records;
  size_t room;
  int counter;
  size_t given = 0;
};

class RuleKernels : public WordKernels {
 public:
  RuleKernels(StageWork& work, int resolution)
      : WordKernels(work),
        work_(work),
        page_{ExtentOf(work.call),
              work.Source("pixels", TESSOCL_WORDS, 4 * ExtentOf(work.call).size())},
        thick_length_(ThickLength(resolution)),
        entries_(work.Source("masks", TESSOCL_WORDS)),
        planes_(Zeros(kRulePlanes * page_.size())),
        crossings_(NewImage(page_).buffer) {
    const std::vector<Entry> entries = RecordsOf<Entry>(work.call, "masks", TESSOCL_WORDS);
    for (const Entry entry : entries) {
      Require(entry.IsWithin(page_, kRulePlanes), "a word lies outside its image");
      // A cut, or a box that is cleared, may split a run.
      most_runs_ += entry.plane() < kOtherInk ? CountBits(entry.bits & ~(entry.bits >> 1)) + 1 : 0;
    }
    Launch("scatter_words", entries.size(), 20, {entries_, page_.width, page_.height, planes_});
  }

  RuleResults Find() {
    const Components pieces = Label(kVertical, 2, 0);
    WorkOn(pieces, kMarkSurroundings);
    const DeviceImage seeds = NewImage(page_, 2);
    const DeviceImage masks = NewImage(page_, 2);
    Buffer filled = planes_;
    for (const bool explored : {false, true}) {
      Launch("prepare_other_ink", 2 * page_.size(), 100,
             {page_.buffer, page_.width, page_.height, planes_, kResidue, explored, filled,
              seeds.buffer, masks.buffer, crossings_});
      filled = Fill(seeds, masks, {8, explored ? kFillRounds : INT_MAX}, 2).buffer;
    }
    Launch("finish_other_ink", 2 * page_.size(), 10, {filled, planes_});
    DropFalseLines(pieces);
    return Fetch(CutIntoSegments(kVertical), 0, kRulePlanes);
  }

  RuleResults Erase(Axis axis, const std::vector<Box>& unused) {
    std::vector<Component> boxes;
    boxes.reserve(unused.size());
    for (const Box& box : unused) {
      boxes.push_back({box, 0, axis});
    }
    const Components given = {work_.lane.Temporary(BytesOf(boxes).size), boxes.size(),
                              NewCounters(), boxes.size()};
    work_.lane.UploadPixels(given.records, BytesOf(boxes));
    WorkOn(given, kClear);
    Buffer erased = AddResidue(axis, false, planes_);
    erased = axis == kHorizontal ? AddResidue(axis, true, erased) : erased;
    const Buffer rest = NewImage(page_).buffer;
    Launch("take_off_page", page_.size(), 10,
           {page_.buffer, page_.width, page_.height, erased, planes_, rest});
    work_.Deliver("rest", TESSOCL_WORDS, rest, 4 * page_.size());
    if (axis == kHorizontal) {
      return Fetch({nullptr, 0, NewCounters()}, kErased, 1);
    }
    DropFalseLines(Label(kHorizontal, 1, 0));
    return Fetch(CutIntoSegments(kHorizontal), 0, kRulePlanes);
  }

 private:
  // With a spacing the lines are first cut, and else their thickness is measured.
  Components Label(int first_plane, int planes, int spacing) {
    const size_t words = page_.size() * planes;
    const Buffer numbers = NewImage(page_, planes).buffer;
    const Buffer parents = work_.lane.Temporary(4 * most_runs_);
    const Buffer records = work_.lane.Temporary(sizeof(Component) * most_runs_);
    const int counter = NewCounters();
    Launch("number_runs", words, 20,
           {planes_, page_.width, page_.height, first_plane, numbers, parents, most_runs_,
            counters(), counter, spacing});
    Launch("join_runs", words, 100,
           {planes_, page_.width, page_.height, first_plane, numbers, parents, most_runs_,
            counters()});
    Launch("open_components", most_runs_, 20, {parents, counters(), counter, records});
    Launch("measure_components", words, 100,
           {planes_, page_.width, page_.height, first_plane, numbers, parents, most_runs_,
            counters(), spacing == 0, records});
    return {records, most_runs_, counter + 1};
  }

  void WorkOn(const Components& boxes, BoxWork work) {
    Launch("work_on_boxes", kSlices * std::min(DivideUp(boxes.room, 16), kBoxesAtOnce), 500,
           {planes_, page_.width, page_.height, static_cast<int>(work), kThick, thick_length_,
            crossings_, counters(), boxes.counter, boxes.given, boxes.room, boxes.records});
  }

  void DropFalseLines(const Components& pieces) {
    WorkOn(pieces, kSurvey);
    WorkOn(pieces, kClearIfFalse);
  }

  Components CutIntoSegments(Axis axis) {
    Components segments = Label(axis, 1, kSegmentLength);
    WorkOn(segments, kSurvey);
    return segments;
  }

  Buffer AddResidue(int axis, bool at_crossings, const Buffer& erased) {
    const DeviceImage seeds = NewImage(page_);
    const DeviceImage mask = NewImage(page_);
    Launch("prepare_residue", page_.size(), 100,
           {page_.buffer, page_.width, page_.height, planes_, axis, at_crossings, erased,
            seeds.buffer, mask.buffer, crossings_});
    return Fill(seeds, mask, {8, kFillRounds}).buffer;
  }

  RuleResults Fetch(const Components& segments, int first_plane, int planes) {
    const size_t rows = static_cast<size_t>(page_.height) * planes;
    const size_t room = std::min(page_.size() * planes, page_.size() + (size_t{1} << 16));
    const Buffer sums = Zeros(rows + DivideUp(rows, kBand));
    const Buffer list = work_.lane.Temporary(sizeof(Entry) * room);
    const int counter = NewCounters();
    Launch("count_words", rows, 2.0 * page_.words(),
           {planes_, page_.width, page_.height, first_plane, counters(), counter, sums});
    Launch("list_words", rows, 4.0 * (page_.words() + kBand),
           {planes_, page_.width, page_.height, first_plane, sums, room, list});
    const std::vector<uint32_t> counts = ReadCounters();
    Require(counts[counter] <= room && counts[segments.counter] <= segments.room,
            "the page has too many lines for the device");
    std::vector<Entry> entries(counts[counter]);
    std::vector<Component> found(counts[segments.counter]);
    const Lane::Downloads downloads(work_.lane);
    if (!found.empty()) {
      downloads.Add(segments.records, 0, MutableBytesOf(found));
    }
    work_.lane.Download(list, 0, {MutableBytesOf(entries)});

    std::sort(found.begin(), found.end(),
              [](const Component& a, const Component& b) { return a.first_pixel < b.first_pixel; });
    if (!std::all_of(entries.begin(), entries.end(),
                     [&](Entry entry) { return entry.IsWithin(page_, kRulePlanes); })) {
      throw WrongResult("the device has found a line outside the page");
    }
    RuleResults results = {{}, std::move(entries)};
    for (const Component& segment : found) {
      results.segments.push_back({segment.box, segment.crossings});
    }
    return results;
  }

  StageWork& work_;
  const DeviceImage page_;
  const int thick_length_;
  const Buffer entries_;
  const Buffer planes_;
  const Buffer crossings_;
  size_t most_runs_ = 16;
};

}  // namespace

RuleResults FindRulesOnDevice(StageWork& work, int resolution) {
  return RuleKernels(work, resolution).Find();
}

RuleResults EraseRulesOnDevice(StageWork& work, int resolution, Axis axis,
                               const std::vector<Box>& unused) {
  return RuleKernels(work, resolution).Erase(axis, unused);
}

}  // namespace tessocl::shapes
