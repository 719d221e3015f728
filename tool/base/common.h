// SPDX-License-Identifier: Apache-2.0
//
// Helpers for the commands that use a device, such as `selftest`, `profile` and `bench`: choosing
// the device, opening it, and having its kernels built.

#ifndef TESSOCL_TOOL_COMMON_H_
#define TESSOCL_TOOL_COMMON_H_

#include <memory>
#include <string>
#include <vector>

#include "backend.h"
#include "image/stages.h"
#include "network/variants.h"

namespace tessocl {

// The device that a subcommand works on. Unlike Tesseract's, its `auto` does not pass over a device
// that is slower than the CPU. Throws, with the reason, if there is none.
DeviceInfo ChooseToolDevice(const std::string& setting);
DeviceInfo ChooseToolDevice(const std::string& setting, const std::vector<DeviceInfo>& devices);

// These two leave the drivers to a private server, which is this program once more. They throw
// Hangup if a driver ends that process.
std::vector<DeviceInfo> ListDevicesApart(std::vector<std::string>* problems = nullptr);
// An empty `variant` means that of the settings.
std::shared_ptr<Backend> OpenApart(const DeviceInfo& device, const std::string& variant = "");

// Has the kernels for that kind of model built and tested. Returns the network's variant.
std::string PrepareKind(Backend& backend, ModelKind kind,
                        const std::string& stage = kIntegerNetwork.name);

std::vector<std::string> StageNames();

}  // namespace tessocl

#endif  // TESSOCL_TOOL_COMMON_H_
