// SPDX-License-Identifier: Apache-2.0

#include "tool/base/common.h"

#include "common/settings.h"
#include "opencl_device_selection.h"
#include "runtime/errors.h"

namespace tessocl {

DeviceInfo ChooseToolDevice(const std::string& setting) {
  if (ModeOf(setting) == DeviceMode::kOff) {
    return ChooseToolDevice(setting, {});
  }
  return ChooseToolDevice(setting, ListDevices());
}

DeviceInfo ChooseToolDevice(const std::string& setting, const std::vector<DeviceInfo>& devices) {
  const std::optional<Profile> profile = LoadProfileFor(Cache(), devices);
  DeviceChoice choice = ChooseDevice(setting, devices, profile ? &*profile : nullptr);
  if (choice.device == nullptr && ModeOf(setting) == DeviceMode::kAuto) {
    choice = ChooseByProperties(devices);
  }
  if (choice.device == nullptr) {
    throw Failure(choice.reason + "; see 'tesseract-opencl devices'");
  }
  return *choice.device;
}

std::shared_ptr<Engine> OpenEngine(const DeviceInfo& device, const std::string& variant) {
  const Settings& settings = GetSettings();
  return std::make_shared<Engine>(Device::Open(device, Cache(), settings.memory_bytes),
                                  variant.empty() ? settings.variant : variant);
}

std::vector<std::string> StageNames() {
  std::vector<std::string> names;
  for (const Stage* const stage : AllStages()) {
    names.emplace_back(stage->name);
  }
  return names;
}

}  // namespace tessocl
