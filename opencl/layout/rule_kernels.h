// SPDX-License-Identifier: Apache-2.0
//
// The stages of rule_stages.cpp on a device.

#ifndef TESSOCL_LAYOUT_RULE_KERNELS_H_
#define TESSOCL_LAYOUT_RULE_KERNELS_H_

#include "layout/rules.h"
#include "stages/stage_work.h"

namespace tessocl::shapes {

struct RuleResults {
  std::vector<TessOclSegment> segments;
  std::vector<Entry> masks;
};

RuleResults FindRulesOnDevice(StageWork& work, int resolution);
// The horizontal axis gives only the erased ink. This delivers the "rest" itself.
RuleResults EraseRulesOnDevice(StageWork& work, int resolution, Axis axis,
                               const std::vector<Box>& unused);

}  // namespace tessocl::shapes

#endif  // TESSOCL_LAYOUT_RULE_KERNELS_H_
