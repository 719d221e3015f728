// SPDX-License-Identifier: Apache-2.0
//
// Runs the stages "find_rules" and "erase_rules" on a device. They find a page's ruled lines and
// take them off the page; rule_stages.cpp describes their arrays.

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
