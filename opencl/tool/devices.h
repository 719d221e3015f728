// SPDX-License-Identifier: Apache-2.0
//
// `tesseract-opencl devices`

#ifndef TESSOCL_TOOL_DEVICES_H_
#define TESSOCL_TOOL_DEVICES_H_

#include <string>
#include <vector>

#include "common/settings.h"

namespace tessocl {

struct DevicesOptions {
  std::string device = GetSettings().device;
  bool json = false;
};

int RunDevices(const DevicesOptions& options);

// The numbers of the devices that `batch` takes if none is named, from the output of `devices
// --json`.
std::vector<std::string> BatchDevicesIn(const std::string& json);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_DEVICES_H_
