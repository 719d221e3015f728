// SPDX-License-Identifier: Apache-2.0
//
// The command `tesseract-opencl devices`, which lists the OpenCL devices, and says which one is
// used and why the others are not.

#ifndef TESSOCL_TOOL_DEVICES_H_
#define TESSOCL_TOOL_DEVICES_H_

#include <string>
#include <vector>

#include "common/settings.h"
#include "runtime/json.h"

namespace tessocl {

struct DevicesOptions {
  std::string device = GetSettings().device;
  bool json = false;
};

// What `devices --json` prints for that value of TESSERACT_OPENCL_DEVICE.
JsonValue DescribeDevices(const std::string& setting);

int RunDevices(const DevicesOptions& options);

// The numbers of the devices that `batch` takes if none is named, from the output of `devices
// --json`.
std::vector<std::string> BatchDevicesIn(const std::string& json);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_DEVICES_H_
