// SPDX-License-Identifier: Apache-2.0
//
// Known answers for the image stages.

#ifndef TESSOCL_IMAGE_SELF_TEST_H_
#define TESSOCL_IMAGE_SELF_TEST_H_

#include <set>
#include <string>

#include "runtime/lane.h"

namespace tessocl {

// The stages whose results differ from their twins'. The twins call the running Leptonica, so one
// that rounds differently keeps its stages on the host too.
std::set<std::string> TestImageStages(Lane& lane, const ProgramPtr& program);

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_SELF_TEST_H_
