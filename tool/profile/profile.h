// SPDX-License-Identifier: Apache-2.0
//
// `tesseract-opencl profile`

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
