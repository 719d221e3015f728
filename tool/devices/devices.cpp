// SPDX-License-Identifier: Apache-2.0

#include "tool/devices/devices.h"

#include <algorithm>
#include <iostream>

#include "opencl_device_selection.h"
#include "runtime/errors.h"
#include "tool/base/common.h"
#include "tool/base/printing.h"

namespace tessocl {
namespace {

using Devices = std::vector<DeviceInfo>;

constexpr const char* kDriverPackages =
    "Install the OpenCL driver for your hardware. On Debian:\n"
    "  NVIDIA  nvidia-opencl-icd\n"
    "  AMD     rocm-opencl-icd, or mesa-opencl-icd with RUSTICL_ENABLE=radeonsi set (Mesa 23.1 "
    "on)\n"
    "  Intel   intel-opencl-icd, or mesa-opencl-icd with RUSTICL_ENABLE=iris set\n"
    "  any CPU pocl-opencl-icd, which serves only when it is named\n"
    "If one is installed, check that you may open the GPU's files in /dev (group 'render').";

std::string Advice(const Devices& devices, bool profiled) {
  if (std::none_of(devices.begin(), devices.end(), [](const DeviceInfo& device) {
        return device.unusable.empty() && !device.cpu;
      })) {
    return kDriverPackages;
  }
  return profiled
             ? ""
             : "Run 'tesseract-opencl profile' to measure the devices and build their kernels.";
}

std::string Reason(const DeviceInfo& device, const DeviceChoice& choice, bool automatic,
                   const Profile* profile) {
  if (&device == choice.device) {
    return choice.reason;
  }
  if (!automatic && device.unusable.empty()) {
    return "TESSERACT_OPENCL_DEVICE does not name it";
  }
  const std::string refusal = WhyAutoRefuses(device, profile);
  return refusal.empty() ? "another device ranks higher" : refusal;
}

JsonValue Properties(const DeviceInfo& device) {
  return {{"number", device.number},
          {"name", device.name},
          {"type", device.gpu   ? "gpu"
                   : device.cpu ? "cpu"
                                : "other"},
          {"platform", device.platform},
          {"driver", device.driver},
          {"compute_units", device.compute_units},
          {"memory_mb", device.global_bytes >> 20},
          {"usable", device.unusable.empty()}};
}

JsonValue ToolDevice(const std::string& setting, const Devices& devices) {
  try {
    return ChooseToolDevice(setting, devices).number;
  } catch (const Failure&) {
    return nullptr;
  }
}

}  // namespace

JsonValue DescribeDevices(const std::string& setting) {
  std::vector<std::string> problems;
  Devices devices;
  try {
    devices = ListDevicesApart(&problems);
  } catch (const Hangup&) {
    problems.emplace_back("a driver crashed or hung while the devices were listed");
  }
  const std::optional<Profile> stored = LoadProfileFor(Cache(), devices);
  const Profile* const profile = stored ? &*stored : nullptr;
  DeviceChoice choice = ChooseDevice(setting, devices, profile);
  bool automatic = ModeOf(setting) == DeviceMode::kAuto;
  std::string summary;
  if (choice.outcome == DeviceChoice::Outcome::kMeaningless) {
    summary = choice.reason + ". ";
    choice = ChooseDevice("auto", devices, profile);
    automatic = true;
  }
  summary += choice.device == nullptr
                 ? "Tesseract works on the processor alone: " + choice.reason + "."
                 : "Tesseract uses " + choice.device->name +
                       (automatic ? " when a job is long enough." : ".");
  JsonValue rows = JsonValue::array();
  for (const DeviceInfo& device : devices) {
    JsonValue& row = rows.emplace_back(Properties(device));
    row["used"] = &device == choice.device;
    // A GPU inside the processor would hold up its share of the workers beside a card.
    row["used_by_batch"] =
        &device == choice.device ||
        (automatic && choice.device != nullptr && WhyAutoRefuses(device, profile).empty() &&
         device.shares_host_memory == choice.device->shares_host_memory);
    row["reason"] = Reason(device, choice, automatic, profile);
  }
  return {{"devices", rows},
          {"profiled", profile != nullptr},
          {"tool_device", ToolDevice(setting, devices)},
          {"driver_problems", problems},
          {"summary", summary},
          {"advice", Advice(devices, profile != nullptr)}};
}

int RunDevices(const DevicesOptions& options) {
  const JsonValue found = DescribeDevices(options.device);
  if (options.json) {
    PrintJson(found);
    return 0;
  }
  const JsonValue& rows = found["devices"];
  const std::string advice = found["advice"];
  PrintTable({{"number", "#"},
              {"name", "device"},
              {"type", "type"},
              {"driver", "driver"},
              {"memory_mb", "MB"},
              {"used", "used"},
              {"reason", "why"}},
             rows);
  std::cout << (rows.empty() ? "There is no OpenCL device.\n" : "\n");
  for (const JsonValue& problem : found["driver_problems"]) {
    std::cout << "Note: " << Printable(problem) << ".\n";
  }
  std::cout << Printable(found["summary"]) << '\n' << advice << (advice.empty() ? "" : "\n");
  return 0;
}

std::vector<std::string> BatchDevicesIn(const std::string& json) {
  std::vector<std::string> numbers;
  const JsonValue listing = JsonValue::parse(json);
  for (const JsonValue& device : listing.at("devices")) {
    if (device.at("used_by_batch") == true) {
      numbers.push_back(device.at("number").dump());
    }
  }
  return numbers;
}

}  // namespace tessocl
