// SPDX-License-Identifier: Apache-2.0

#include "lines/stage.h"

#include <cstring>
#include <random>

#include "lines/arrays.h"
#include "lines/on_device.h"
#include "lines/on_host.h"
#include "oclkernels/embedded.h"
#include "stages/stage_work.h"

namespace tessocl::lines {
namespace {

// The lines that are not left to the caller, and their places in the result.
struct Plan {
  explicit Plan(Call& call) {
    const auto* const input =
        static_cast<const int32_t*>(call.Get("input", TESSOCL_INTS, 2 * sizeof(int32_t)).data);
    Require(input[0] > 0 && input[0] <= Model::kMaxHeight, "the lines' height is out of range");
    integer = input[1] != 0;
    std::vector<int32_t> widths;
    for (const Cut& cut : CutsOf(call, input[0])) {
      widths.push_back(cut.across.to);
      if (cut.across.to > 0) {
        cuts.push_back(cut);
        offsets.push_back(words);
        words += kGreyLevels + cut.row_words() * cut.down.to;
        Require(words < size_t{1} << 28, "the lines have too many pixels");
      }
    }
    if (void* const room = call.Make("widths", TESSOCL_INTS, BytesOf(widths).size)) {
      std::copy(widths.begin(), widths.end(), static_cast<int32_t*>(room));
    }
  }

  bool integer = false;
  std::vector<Cut> cuts;
  std::vector<size_t> offsets;
  size_t words = 0;
};

void Native(Call& call) {
  const Plan plan(call);
  auto* const words = static_cast<uint32_t*>(call.Make("lines", TESSOCL_WORDS, 4 * plan.words));
  for (size_t index = 0; words != nullptr && index < plan.cuts.size(); ++index) {
    const Line line = CutOnHost(PageOf(call), plan.cuts[index], plan.integer);
    std::memcpy(words + plan.offsets[index], line.levels.data(), sizeof line.levels);
    std::copy(line.pixels.begin(), line.pixels.end(), words + plan.offsets[index] + kGreyLevels);
  }
}

void Run(StageWork& work) {
  const Plan plan(work.call);
  Require(!plan.cuts.empty(), "no line is of a size that the kernels take");
  const DevicePage page = {PageOf(work.call), work.Source("page", TESSOCL_WORDS)};
  const ProgramPtr program = work.Kernel("").program;
  std::vector<DeviceLine> lines;
  std::vector<LineMaker::Order> orders;
  lines.reserve(plan.cuts.size());
  orders.reserve(plan.cuts.size());
  for (size_t index = 0; index < plan.cuts.size(); ++index) {
    orders.push_back({&lines.emplace_back(program, page, plan.cuts[index]), plan.offsets[index]});
  }
  const Buffer finished = work.lane.Temporary(4 * plan.words);
  lines[0].MakeAll(work.lane, orders, plan.integer, finished);
  work.Deliver("lines", TESSOCL_WORDS, finished, 4 * plan.words);
}

void Sample(StageSample& sample, uint32_t seed, SamplePurpose purpose) {
  const bool small = purpose == SamplePurpose::kControl;
  const int height = small ? 6 : 12;
  const int side = small ? 16 : 200;
  const Page page = {nullptr, side + 1, side, std::array{32, 8, 1}[seed % 3]};
  std::minstd_rand random(seed + 1);
  std::vector<Box> boxes;
  // Each way to scale, and the ends of their ranges.
  for (const int thick :
       small ? std::vector{7, 10} : std::vector{2, 3, 6, 8, 9, 12, 17, 18, 24, 48, 59, 60, 119}) {
    const int turns = static_cast<int>(random() % 4);
    const int length = thick + static_cast<int>(random() % (side - thick));
    Box box = {0,
               0,
               turns % 2 == 0 ? length : thick,
               turns % 2 == 0 ? thick : length,
               turns,
               static_cast<int32_t>(random() % 2)};
    box.left = static_cast<int32_t>(random() % (page.width - box.width + 1));
    box.top = static_cast<int32_t>(random() % (page.height - box.height + 1));
    boxes.push_back(box);
  }
  sample.AddInput("shape", TESSOCL_INTS, std::vector{page.width, page.height, page.depth});
  sample.AddInput("page", TESSOCL_WORDS, SamplePixels(page, seed));
  sample.AddInput("boxes", TESSOCL_INTS, boxes);
  sample.AddInput("input", TESSOCL_INTS, std::vector{height, static_cast<int32_t>(seed % 2)});
  sample.AddResult("widths", TESSOCL_INTS);
  sample.AddResult("lines", TESSOCL_WORDS);
}

}  // namespace

std::vector<uint32_t> SamplePixels(const Page& page, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<uint32_t> words(page.row_words() * page.height);
  for (size_t word = 0; word < words.size(); ++word) {
    const uint32_t noise = random();
    const size_t blot = word % page.row_words() / 3 + word / page.row_words() / 5;
    words[word] = blot % 3 == 0 ? noise : blot % 3 == 1 ? noise & 0x1f1f1f1f : noise | 0xf0f0f0f0;
  }
  return words;
}

Page ControlPage() {
  constexpr Page kShape = {nullptr, 128, 128, 32};
  // Never destroyed: detached threads may outlive exit().
  static const auto* const pixels = new std::vector(SamplePixels(kShape, 1));
  return {pixels->data(), kShape.width, kShape.height, kShape.depth};
}

Cut ControlCut(const Model& model, uint32_t seed) {
  const int height = model.network().height;
  const int thick = std::min(height + (height + 2) / 3, 64);
  const int length = std::max(2 * model.layers()[1].x, 6) * thick / height + 1;
  const auto place = static_cast<int32_t>(seed % 4096);
  return PlanCut(ControlPage(), {place % 64, place / 64, length, thick, 0, 0}, height);
}

const ArrayStage kCutLines = {
    {"cut_lines", false, nullptr, 1e-6}, Native, Sample, Run, {kernels::kGrey, kernels::kLines}};

}  // namespace tessocl::lines
