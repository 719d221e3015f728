// SPDX-License-Identifier: Apache-2.0
//
// The stage "components" gives the "boxes" of a page's components, and their "images", one after
// another.

#include "layout/components.h"

#include "layout/records.h"

namespace tessocl::shapes {
namespace {

// Until the components have numbers, each run points to an earlier one of its own, or to itself.
int FirstRun(std::vector<Run>& runs, int index) {
  while (runs[index].component != index) {
    index = runs[index].component = runs[runs[index].component].component;
  }
  return index;
}

void Native(Call& call) {
  const BinaryPage page(call);
  std::vector<Run> runs = RunsIn(page, page.box());
  const std::vector<Box> boxes = FindComponents(runs);
  std::vector<size_t> starts = {0};
  for (const Box& box : boxes) {
    starts.push_back(starts.back() + Extent{box.right - box.left, box.bottom - box.top}.size());
  }
  auto* const images = MakeRecords<uint32_t>(call, "images", TESSOCL_WORDS, starts.back());
  std::fill_n(images, starts.back(), 0);
  for (const Run& run : runs) {
    const Box& box = boxes[run.component];
    uint32_t* const words =
        images + starts[run.component] + (run.row - box.top) * DivideUp(box.right - box.left, 32);
    ForEachWordOf({run.left - box.left, 0, run.right - box.left, 1},
                  [words](int column, int /*row*/, uint32_t bits) { words[column] |= bits; });
  }
  Deliver(call, "boxes", TESSOCL_INTS, boxes);
}

void Sample(StageSample& sample, uint32_t seed, SamplePurpose purpose) {
  AddSamplePage(sample, seed, purpose);
  sample.AddResult("boxes", TESSOCL_INTS);
  sample.AddResult("images", TESSOCL_WORDS);
}

}  // namespace

std::vector<Run> RunsIn(const BinaryPage& page, const Box& box) {
  std::vector<Run> runs;
  runs.reserve(2 * (box.bottom - box.top));
  const int first = box.left / 32;
  const int last = (box.right - 1) / 32;
  for (int row = box.top; row < box.bottom; ++row) {
    const uint32_t* const words = page.Row(row);
    if (IsBlank(words + first, last - first + 1)) {
      continue;
    }
    for (int column = first; column <= last; ++column) {
      if (words[column] != 0) {
        AddRuns(runs, column, row, words[column] & PixelsWithin(column, box.left, box.right));
      }
    }
  }
  return runs;
}

std::vector<Box> FindComponents(std::vector<Run>& runs) {
  const int count = static_cast<int>(runs.size());
  for (int index = 0, above = 0; index < count; ++index) {
    const Run run = runs[index];
    while (runs[above].row < run.row - 1 ||
           (runs[above].row < run.row && runs[above].right < run.left)) {
      ++above;
    }
    int first = runs[index].component = index;
    for (int other = above; runs[other].row < run.row && runs[other].left <= run.right; ++other) {
      const int others_first = FirstRun(runs, other);
      runs[std::max(first, others_first)].component = std::min(first, others_first);
      first = std::min(first, others_first);
    }
  }
  std::vector<Box> boxes;
  for (int index = 0; index < count; ++index) {
    Run& run = runs[index];
    if (run.component == index) {
      run.component = static_cast<int>(boxes.size());
      boxes.push_back({run.left, run.row, run.right, run.row + 1});
    } else {
      run.component = runs[run.component].component;
      Box& box = boxes[run.component];
      box = {std::min(box.left, run.left), box.top, std::max(box.right, run.right), run.row + 1};
    }
  }
  return boxes;
}

extern const ArrayStage kComponentsStage = {{"components", false, nullptr, 3e-7}, Native, Sample};

}  // namespace tessocl::shapes
