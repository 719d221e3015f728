// SPDX-License-Identifier: Apache-2.0
//
// The stages of Tesseract's FindAndRemoveLines. Between them the caller decides which segments make
// lines, first of the vertical ones and then of the horizontal ones. Each takes the page, its
// "resolution" and the "masks" of the stage before, and gives new "masks" for the next.
//
// "find_rules" follows "line_masks". It gives the vertical "segments".
//
// "erase_rules" also takes the "axis" and the "unused" boxes. It gives the ink to be "erased" from
// the page, the "rest" of the page, and for the vertical axis the horizontal "segments".

#include <random>

#include "layout/rule_kernels.h"
#include "layout/sample_page.h"
#include "oclkernels/embedded.h"

namespace tessocl::shapes {
namespace {

int NumberOf(const Call& call, const char* name, int least, int most) {
  const int number = *static_cast<const int32_t*>(call.Get(name, TESSOCL_INTS, 4).data);
  Require(number >= least && number <= most, "a number of the call is out of range");
  return number;
}

int ResolutionOf(const Call& call) {
  return NumberOf(call, "resolution", 1, 100000);
}

Axis AxisOf(const Call& call) {
  return static_cast<Axis>(NumberOf(call, "axis", kVertical, kHorizontal));
}

std::vector<Box> UnusedOf(const Call& call) {
  std::vector<Box> boxes = RecordsOf<Box>(call, "unused", TESSOCL_INTS);
  for (Box& box : boxes) {
    box = ExtentOf(call).Clip(box);
  }
  return boxes;
}

Planes MasksOf(const Call& call) {
  return PlanesOf<Declined>(RecordsOf<Entry>(call, "masks", TESSOCL_WORDS), ExtentOf(call),
                            kRulePlanes);
}

void DeliverFound(Call& call, RuleResults results) {
  // Without lines, the caller is done.
  if (!results.masks.empty() && results.masks[0].plane() >= kOtherInk) {
    results.masks.clear();
  }
  Deliver(call, "masks", TESSOCL_WORDS, results.masks);
  Deliver(call, "segments", TESSOCL_INTS, results.segments);
}

void DeliverErased(Call& call, RuleResults results) {
  std::vector<Entry>& masks = results.masks;
  const auto start_of = [&](int plane) {
    return std::partition_point(masks.begin(), masks.end(),
                                [&](Entry entry) { return entry.plane() < plane; });
  };
  std::vector<Word> erased;
  for (auto entry = start_of(kErased), end = start_of(kErased + 1); entry < end; ++entry) {
    erased.push_back(
        {static_cast<uint16_t>(entry->column()), static_cast<uint16_t>(entry->row()), entry->bits});
  }
  Deliver(call, "erased", TESSOCL_WORDS, erased);
  masks.erase(std::remove_if(masks.begin(), masks.end(),
                             [](Entry entry) { return entry.plane() == kErased; }),
              masks.end());
  DeliverFound(call, std::move(results));
}

RuleResults FindRules(const BinaryPage& page, Planes masks, int resolution) {
  const SparseImage crossings = Crossings(masks[kVertical], masks[kHorizontal]);
  const std::array pieces = {FindPieces(masks[kVertical]), FindPieces(masks[kHorizontal])};
  for (const Axis axis : {kVertical, kHorizontal}) {
    masks[kOtherInk + axis] = FindOtherInk(page, masks, axis, pieces[axis]);
  }
  for (const Axis axis : {kVertical, kHorizontal}) {
    DropFalseLines(masks[axis], pieces[axis], masks[kOtherInk + axis], crossings, resolution);
  }
  return {CutIntoSegments(masks[kVertical], kVertical, crossings), EntriesOf(masks)};
}

void FindNatively(Call& call) {
  DeliverFound(call, FindRules(BinaryPage(call), MasksOf(call), ResolutionOf(call)));
}

void FindOnDevice(StageWork& work) {
  DeliverFound(work.call, FindRulesOnDevice(work, ResolutionOf(work.call)));
}

void EraseNatively(Call& call) {
  const BinaryPage page(call);
  const Axis axis = AxisOf(call);
  Planes masks = MasksOf(call);
  for (const Box& box : UnusedOf(call)) {
    masks[axis].Remove(box);
  }
  masks[kErased] = WithResidue(page, masks[axis], masks[kOtherInk + axis]);
  const SparseImage crossings = Crossings(masks[kVertical], masks[kHorizontal]);
  std::vector<TessOclSegment> segments;
  if (axis == kHorizontal) {
    AddCrossingsResidue(page, crossings, masks[kErased]);
    for (const int plane : {0, 1, kErased + 1}) {
      masks[plane] = SparseImage(page);
    }
  } else {
    // Fewer crossings may be left than a horizontal line has passed with.
    DropFalseLines(masks[kHorizontal], FindPieces(masks[kHorizontal]),
                   masks[kOtherInk + kHorizontal], crossings, ResolutionOf(call));
    segments = CutIntoSegments(masks[kHorizontal], kHorizontal, crossings);
  }
  auto* const rest = static_cast<uint32_t*>(call.Make("rest", TESSOCL_WORDS, 4 * page.size()));
  std::copy_n(page.Row(0), rest != nullptr ? page.size() : 0, rest);
  masks[kErased].ForEach([&](int column, int row, uint32_t bits) {
    masks[kErased].Remove(column, row, ~page.Get(column, row));
    if (rest != nullptr) {
      rest[static_cast<size_t>(row) * page.words() + column] ^= bits & page.Get(column, row);
    }
  });
  DeliverErased(call, {std::move(segments), EntriesOf(masks)});
}

void EraseOnDevice(StageWork& work) {
  Call& call = work.call;
  DeliverErased(call, EraseRulesOnDevice(work, ResolutionOf(call), AxisOf(call), UnusedOf(call)));
}

// The vertical axis takes every kernel, so a control has that.
template <bool kErases>
void Sample(StageSample& sample, uint32_t seed, SamplePurpose purpose) {
  const bool control = purpose == SamplePurpose::kControl;
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const Plane page = control ? ControlOfRules(seed) : PageOfRules(seed, 20);
  const int resolution = 20 + below(200);
  const std::array bricks = {1 + below(3), 3 + below(25), 9 + below(50)};
  RuleResults found = {
      {},
      EntriesOf(control ? FindLongRuns(page.View(), 1, 4, 9)
                        : FindLongRuns(page.View(), bricks[0], bricks[1], bricks[2]))};
  if (kErases) {
    found = FindRules(page.View(), PlanesOf<Declined>(found.masks, page, kRulePlanes), resolution);
    std::vector<Box> unused = {{0, 0, 3, 1 + below(4)}};
    for (const TessOclSegment& segment : found.segments) {
      if (!control && below(4) == 0) {
        unused.push_back(segment.box);
      }
    }
    sample.AddInput("axis", TESSOCL_INTS, std::vector<int32_t>{!control && seed % 2 == 1});
    sample.AddInput("unused", TESSOCL_INTS, unused);
    sample.AddResult("erased", TESSOCL_WORDS);
    sample.AddResult("rest", TESSOCL_WORDS);
  }
  AddPage(sample, page);
  sample.AddInput("resolution", TESSOCL_INTS, std::vector<int32_t>{resolution});
  sample.AddInput("masks", TESSOCL_WORDS, found.masks);
  sample.AddResult("masks", TESSOCL_WORDS);
  sample.AddResult("segments", TESSOCL_INTS);
}

std::vector<std::string_view> KernelFiles() {
  return {kernels::kBinaryPage, kernels::kWordImages, kernels::kComponents, kernels::kRules};
}

}  // namespace

extern const ArrayStage kFindRulesStage = {{"find_rules", false, nullptr, 1.3e-6},
                                           FindNatively,
                                           Sample<false>,
                                           FindOnDevice,
                                           KernelFiles()};
extern const ArrayStage kEraseRulesStage = {{"erase_rules", false, nullptr, 3e-7},
                                            EraseNatively,
                                            Sample<true>,
                                            EraseOnDevice,
                                            KernelFiles()};

}  // namespace tessocl::shapes
