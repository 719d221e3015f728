// SPDX-License-Identifier: Apache-2.0

#include "image/arrays.h"

#include <algorithm>

#include "image/stages.h"

namespace tessocl {

ImageJob JobOf(const Call& call) {
  const ImageStage* const stage = FindImageStage(call.stage);
  Require(stage != nullptr, "the stage is unknown here");
  const auto* const shape =
      static_cast<const int32_t*>(call.Get("shape", TESSOCL_INTS, 8 * sizeof(int32_t)).data);
  ImageJob job{shape[0], shape[1], shape[2], shape[3], shape[4],
               shape[5], shape[6], shape[7], {},       stage};
  const Input& parameters =
      call.Get("parameters", TESSOCL_DOUBLES, stage->parameter_count * sizeof(double));
  std::copy_n(static_cast<const double*>(parameters.data), stage->parameter_count,
              job.parameters.begin());
  CheckJob(job);
  return job;
}

ImageCall ImageCallOf(Call& call) {
  ImageCall image{JobOf(call)};
  const ImageStage& stage = *image.job.stage;
  const ImageSizes sizes = CheckJob(image.job);
  const std::vector<const Input*> pixels =
      call.Inputs("pixels", stage.source == SourceKind::kRawBytes ? TESSOCL_BYTES : TESSOCL_WORDS);
  Require(pixels.size() == 1 && pixels[0]->bytes == sizes.source,
          "the pixels do not have the image's size");
  image.source = pixels[0]->data;
  image.source_number = pixels[0]->number;
  image.page = call.owner;
  for (Result& result : call.results) {
    const size_t index =
        std::find(stage.results.begin(), stage.results.end(), result.name) - stage.results.begin();
    Require(index < kMostResults && sizes.results[index] != 0 && result.type == TESSOCL_WORDS,
            "a result is unknown here");
    image.keep_as[index] = result.keep_as;
    if (result.room) {
      image.results[index] = result.Make(sizes.results[index]);
    }
  }
  return image;
}

}  // namespace tessocl
