// SPDX-License-Identifier: Apache-2.0
//
// The list of the image stages. Each has a .cl file and a .cpp file of its name.

#ifndef TESSOCL_IMAGE_STAGES_H_
#define TESSOCL_IMAGE_STAGES_H_

#include <string_view>
#include <vector>

#include "image/descriptor.h"
#include "runtime/program.h"

namespace tessocl {

// A test may add one of its own.
std::vector<const ImageStage*>& ImageStages();
// Null if there is none.
const ImageStage* FindImageStage(std::string_view name);

// One program holds the kernels of all.
ProgramSource ImageProgramSource(const DeviceInfo& device);

// Runs the stage's reference code on the CPU, for a call that CheckJob has passed.
inline void RunTwin(const ImageCall& call) {
  call.job.stage->twin(call);
}

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_STAGES_H_
