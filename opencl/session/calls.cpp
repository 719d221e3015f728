// SPDX-License-Identifier: Apache-2.0

#include "session/calls.h"

#include <utility>

#include "image/stages.h"

namespace tessocl {

ImageJob JobOf(const TessOclImageJob& job) {
  // By TessOclStage: the name, and how many of `sizes` it takes.
  constexpr std::array<std::pair<const char*, int>, 6> kStages = {{{"pack", 0},
                                                                   {"grey", 0},
                                                                   {"threshold", 0},
                                                                   {"line_masks", 3},
                                                                   {"tiled_otsu", 2},
                                                                   {"sauvola", 1}}};
  Require(WholeWithin(job.stage, TESSOCL_PACK, TESSOCL_SAUVOLA), "the stage is unknown here");
  const auto [name, sizes] = kStages[job.stage];
  ImageJob own{{job.width,
                job.height,
                job.depth,
                job.stride,
                job.left,
                job.top,
                job.rect_width,
                job.rect_height,
                {}},
               FindImageStage(name)};
  std::copy_n(job.sizes, sizes, own.parameters.begin());
  if (job.stage == TESSOCL_TILED_OTSU || job.stage == TESSOCL_SAUVOLA) {
    own.parameters[sizes] = job.factor;
  }
  return own;
}

ImageCall CallOf(const TessOclCall& call) {
  ImageCall own{{{call.width,
                  call.height,
                  call.depth,
                  call.stride,
                  call.left,
                  call.top,
                  call.rect_width,
                  call.rect_height,
                  {}},
                 FindImageStage(call.stage != nullptr ? call.stage : "")},
                call.source};
  Require(own.job.stage != nullptr, "the stage is unknown here");
  using Parameters = decltype(own.job.parameters);
  if (call.parameter_count > 0) {
    own.job.parameters = Sized(reinterpret_cast<const Parameters*>(call.parameters),
                               call.parameter_count * sizeof(double));
  }
  own.source_number = call.source_number;
  for (size_t i = 0; i < call.result_count; ++i) {
    const TessOclResult result = Sized(call.results, call.result_size, i);
    if (result.room == nullptr && result.keep_as == 0) {
      continue;
    }
    Require(i < kMostResults, "a result is unknown here");
    own.keep_as[i] = result.keep_as;
    if (result.room != nullptr) {
      own.rooms[i] = [result](size_t bytes) {
        void* const room = result.room(result.context, bytes);
        Require(room != nullptr, "the caller has no room for a result");
        return room;
      };
    }
  }
  return own;
}

}  // namespace tessocl
