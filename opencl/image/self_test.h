// SPDX-License-Identifier: Apache-2.0
//
// Known answers for the image stages.

#ifndef TESSOCL_IMAGE_SELF_TEST_H_
#define TESSOCL_IMAGE_SELF_TEST_H_

#include <set>
#include <string>

#include "runtime/lane.h"

namespace tessocl {

// The stages that give other answers. Throws Declined if the lane is too small for the test: that
// may be a setting of this run, so it must not become a cached verdict.
std::set<std::string> TestImageStages(Lane& lane, const ProgramPtr& program);

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_SELF_TEST_H_
