// SPDX-License-Identifier: Apache-2.0
//
// Stages and their jobs, by name.

#ifndef TESSOCL_TESTS_IMAGE_STAGE_NAMES_H_
#define TESSOCL_TESTS_IMAGE_STAGE_NAMES_H_

#include <string_view>

#include "image/samples.h"
#include "image/stages.h"

namespace tessocl {

inline ImageJob TypicalJob(std::string_view stage, int width, int height, int resolution = 300) {
  return TypicalJob(*FindImageStage(stage), width, height, resolution);
}

}  // namespace tessocl

#endif  // TESSOCL_TESTS_IMAGE_STAGE_NAMES_H_
