// SPDX-License-Identifier: Apache-2.0
//
// A stage that is nothing but a descriptor: how often each byte occurs in "pixels", up to the
// greatest that does, as "counts". Only the backend knows that length.

#ifndef TESSOCL_TESTS_STAGES_GREYS_H_
#define TESSOCL_TESTS_STAGES_GREYS_H_

#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include "stages/stage_work.h"

namespace tessocl {
namespace greys {

inline size_t BytesUsed(const std::vector<uint32_t>& counts) {
  return 4 * (counts.rend() - std::find_if(counts.rbegin(), counts.rend(),
                                           [](uint32_t count) { return count > 0; }));
}

inline void Native(Call& call) {
  std::vector<uint32_t> counts(256);
  for (const char grey : call.Text("pixels")) {
    ++counts[static_cast<uint8_t>(grey)];
  }
  if (void* const room = call.Make("counts", TESSOCL_WORDS, BytesUsed(counts))) {
    std::memcpy(room, counts.data(), BytesUsed(counts));
  }
}

inline constexpr std::string_view kKernel = R"(
kernel void count_greys(LAUNCH, uint items, global const uchar* pixels, uint size,
                        global uint* counts) {
  const uint grey = item_number(first_group);
  if (grey < items) {
    uint count = 0;
    for (uint i = 0; i < size; ++i) {
      count += pixels[i] == grey;
    }
    counts[grey] = count;
  }
  reach_end(tally, turns);
})";

inline void Run(StageWork& work) {
  const Buffer pixels = work.Source("pixels", TESSOCL_BYTES);
  const size_t size = work.call.Inputs("pixels", TESSOCL_BYTES)[0]->bytes;
  std::vector<uint32_t> counts(256);
  const Buffer found = work.lane.Temporary(BytesOf(counts).size);
  work.lane.RunItems(work.Kernel("count_greys"), counts.size(), static_cast<double>(size),
                     {pixels, size, found});
  work.lane.Download(found, 0, {MutableBytesOf(counts)});
  work.Deliver("counts", TESSOCL_WORDS, found, BytesUsed(counts));
}

inline void Sample(StageSample& sample, uint32_t seed, SamplePurpose purpose) {
  std::minstd_rand random(seed + 1);
  std::vector<uint8_t> pixels(purpose == SamplePurpose::kControl ? 16 : 100);
  std::generate(pixels.begin(), pixels.end(), [&] { return random() % (50 + seed % 200); });
  sample.AddInput("pixels", TESSOCL_BYTES, pixels);
  sample.AddResult("counts", TESSOCL_WORDS);
}

inline const ArrayStage kStage = {{"greys", false, nullptr, 1e-6}, Native, Sample, Run, {kKernel}};

}  // namespace greys

// That one, and those of the module.
inline std::vector<const ArrayStage*> StagesWithKernels() {
  std::vector<const ArrayStage*> stages = {&greys::kStage};
  std::copy_if(ArrayStages().begin(), ArrayStages().end(), std::back_inserter(stages),
               [](const ArrayStage* stage) { return stage->run != nullptr; });
  return stages;
}

}  // namespace tessocl

#endif  // TESSOCL_TESTS_STAGES_GREYS_H_
