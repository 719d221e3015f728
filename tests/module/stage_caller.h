// SPDX-License-Identifier: Apache-2.0
//
// Calls run_stage as the glue does.

#ifndef TESSOCL_TESTS_MODULE_STAGE_CALLER_H_
#define TESSOCL_TESTS_MODULE_STAGE_CALLER_H_

#include <array>

#include "image/stage_names.h"

namespace tessocl {

// It points into itself, and into `results`, which may be null if none is read.
struct StageCaller {
  StageCaller(const ImageJob& job, const void* source, ImageResults* results)
      : parameters(job.parameters) {
    for (size_t i = 0; results != nullptr && i < kMostResults && !results->words[i].empty(); ++i) {
      wanted[i] = {[](void* room, uint64_t /*bytes*/) { return room; }, results->words[i].data(),
                   0};
    }
    call = {sizeof call,
            sizeof(TessOclResult),
            job.stage->name,
            nullptr,
            source,
            0,
            job.width,
            job.height,
            job.depth,
            job.stride,
            job.left,
            job.top,
            job.rect_width,
            job.rect_height,
            static_cast<uint32_t>(job.stage->parameter_count),
            parameters.data(),
            wanted.data(),
            kMostResults};
  }
  StageCaller(const StageCaller&) = delete;
  StageCaller& operator=(const StageCaller&) = delete;

  std::array<double, kMostParameters> parameters;
  std::array<TessOclResult, kMostResults> wanted{};
  TessOclCall call{};
};

}  // namespace tessocl

#endif  // TESSOCL_TESTS_MODULE_STAGE_CALLER_H_
