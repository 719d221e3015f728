// SPDX-License-Identifier: Apache-2.0
//
// `tesseract-opencl devices`

#ifndef TESSOCL_TOOL_DEVICES_H_
#define TESSOCL_TOOL_DEVICES_H_

#include <string>

#include "common/settings.h"

namespace tessocl {

struct DevicesOptions {
  std::string device = GetSettings().device;
  bool json = false;
};

int RunDevices(const DevicesOptions& options);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_DEVICES_H_
