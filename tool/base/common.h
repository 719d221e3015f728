// SPDX-License-Identifier: Apache-2.0
//
// What the subcommands share.

#ifndef TESSOCL_TOOL_COMMON_H_
#define TESSOCL_TOOL_COMMON_H_

#include <memory>
#include <string>
#include <vector>

#include "engine.h"
#include "image/stages.h"

namespace tessocl {

// The device that a subcommand works on. Unlike Tesseract's, its `auto` does not pass over a device
// that is slower than the host. Throws, with the reason, if there is none.
DeviceInfo ChooseToolDevice(const std::string& setting);
DeviceInfo ChooseToolDevice(const std::string& setting, const std::vector<DeviceInfo>& devices);

// An empty `variant` means that of the settings.
std::shared_ptr<Engine> OpenEngine(const DeviceInfo& device, const std::string& variant = "");

std::vector<std::string> StageNames();

}  // namespace tessocl

#endif  // TESSOCL_TOOL_COMMON_H_
