// SPDX-License-Identifier: Apache-2.0

#include "image/stages.h"

namespace tessocl {

ProgramSource ImageProgramSource(const DeviceInfo& device) {
  return ProgramSource::Assemble(
      device, "image",
      {"pack", "grey", "histogram", "threshold", "line_masks", "tiled_otsu", "sauvola"}, "");
}

void RunImageStage(const ImageWork& work) {
  constexpr std::array<void (*)(const ImageWork&), kImageStageCount> kStages = {
      RunPack, RunGrey, RunThreshold, RunLineMasks, RunTiledOtsu, RunSauvola};
  kStages.at(work.call.job.stage)(work);
}

}  // namespace tessocl
