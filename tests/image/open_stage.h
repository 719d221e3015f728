// SPDX-License-Identifier: Apache-2.0
//
// A stage that is nothing but a descriptor, and whose result has a length that only the device
// knows: the counts of the greys, up to the lightest that occurs.

#ifndef TESSOCL_TESTS_IMAGE_OPEN_STAGE_H_
#define TESSOCL_TESTS_IMAGE_OPEN_STAGE_H_

#include <algorithm>
#include <vector>

#include "image/shared_steps.h"
#include "image/stages.h"

namespace tessocl::open_stage {

inline size_t LengthOf(const std::vector<uint32_t>& counts) {
  return 4 * (counts.rend() - std::find_if(counts.rbegin(), counts.rend(),
                                           [](uint32_t count) { return count > 0; }));
}

inline ResultBytes Limits(const ImageJob& job) {
  RequireDepth(job.depth == 8);
  return {kOpenLength};
}

inline void Run(const ImageWork& work) {
  const ImageJob& job = work.call.job;
  const Buffer totals = NewHistograms(work, kLevelsSlot, 1);
  work.lane.Run(work.Kernel("histogram"), {1, 256, 1e6},
                {SourceRows(work, kGreySlot).Get(AllRows(job)), job.stride / 4, 1, 0, job.width,
                 job.height, job.height, totals});
  std::vector<uint32_t> counts(256);
  work.lane.Download(totals, 0, {MutableBytesOf(counts)});
  work.DeliverWhole(0, totals, LengthOf(counts));
}

inline void Twin(const ImageCall& call) {
  const SourcePix source(call);
  std::vector<uint32_t> counts(256);
  for (int i = 0; i < call.job.width * call.job.height; ++i) {
    uint32_t grey = 0;
    pixGetPixel(source.get(), i % call.job.width, i / call.job.width, &grey);
    ++counts[grey];
  }
  std::memcpy(call.rooms[0](LengthOf(counts)), counts.data(), LengthOf(counts));
}

inline void Sample(ImageJob& job, int /*resolution*/) {
  job.depth = 8;
}

inline constexpr std::string_view kNoKernels;
inline const ImageStage kStage = {{"greys", false, nullptr, 0},
                                  SourceKind::kWholeImage,
                                  0,
                                  {"counts"},
                                  Limits,
                                  kNoKernels,
                                  Run,
                                  Twin,
                                  Sample,
                                  {}};

}  // namespace tessocl::open_stage

#endif  // TESSOCL_TESTS_IMAGE_OPEN_STAGE_H_
