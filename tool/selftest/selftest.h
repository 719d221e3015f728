// SPDX-License-Identifier: Apache-2.0
//
// The command `tesseract-opencl selftest`, which forgets past failures and tests each device's
// kernels on known answers.

#ifndef TESSOCL_TOOL_SELFTEST_H_
#define TESSOCL_TOOL_SELFTEST_H_

#include <string>
#include <vector>

#include "tool/base/common.h"

namespace tessocl {

// The stages of a page, and training.
std::vector<std::string> SelftestNames();

struct SelftestOptions {
  std::string device;  // Empty for all that are usable.
  std::vector<std::string> stages = StageNames();
  bool all_variants = false;
  bool fused = false;
  bool json = false;
};

int RunSelftest(const SelftestOptions& options);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_SELFTEST_H_
