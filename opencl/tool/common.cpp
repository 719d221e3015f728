// SPDX-License-Identifier: Apache-2.0

#include "tool/common.h"

#include <algorithm>

#include "opencl_device_selection.h"
#include "runtime/errors.h"
#include "runtime/settings.h"

namespace tessocl {

DeviceInfo ChooseToolDevice(const std::string& setting) {
  if (ModeOf(setting) == DeviceMode::kOff) {
    return ChooseToolDevice(setting, {});
  }
  return ChooseToolDevice(setting, ListDevices(Cache()));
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

std::vector<std::string> AllStages() {
  std::vector<std::string> stages(kImageStageCount);
  std::generate(stages.begin(), stages.end(), [stage = 0]() mutable { return StageName(stage++); });
  stages.insert(stages.end(), {NetworkName(true), NetworkName(false)});
  return stages;
}

int ImageStageNumber(const std::string& stage) {
  for (int number = 0; number < kImageStageCount; ++number) {
    if (stage == StageName(number)) {
      return number;
    }
  }
  return -1;
}

}  // namespace tessocl
