// SPDX-License-Identifier: Apache-2.0
//
// The command `tesseract-opencl profile`, which times each stage on the CPU and on each device, and
// stores the results for `auto` to decide by. It also fills the cache of compiled kernels.

#ifndef TESSOCL_TOOL_PROFILE_H_
#define TESSOCL_TOOL_PROFILE_H_

#include <string>
#include <vector>

#include "tool/base/common.h"

namespace tessocl {

struct ProfileOptions {
  std::string tesseract;
  std::vector<std::string> stages = StageNames();
  bool json = false;
};

int RunProfile(const ProfileOptions& options);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_PROFILE_H_
