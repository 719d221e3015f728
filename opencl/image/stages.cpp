// SPDX-License-Identifier: Apache-2.0

#include "image/stages.h"

#include "oclkernels/embedded.h"

namespace tessocl {

extern const ImageStage kPackStage, kGreyStage, kThresholdStage, kTiledOtsuStage, kSauvolaStage;

std::vector<const ImageStage*>& ImageStages() {
  // Never destroyed: detached threads may outlive exit().
  static auto* const stages =
      new std::vector{&kPackStage, &kGreyStage, &kThresholdStage, &kTiledOtsuStage, &kSauvolaStage};
  return *stages;
}

const ImageStage* FindImageStage(std::string_view name) {
  for (const ImageStage* const stage : ImageStages()) {
    if (name == stage->name) {
      return stage;
    }
  }
  return nullptr;
}

ProgramSource ImageProgramSource(const DeviceInfo& device) {
  std::vector<std::string_view> files = {kernels::kHistogram};
  for (const ImageStage* const stage : ImageStages()) {
    files.push_back(stage->kernels);
  }
  return ProgramSource::Assemble(device, "image", files, "");
}

}  // namespace tessocl
