// SPDX-License-Identifier: Apache-2.0
//
// Chooses a device from a list, by the value of TESSERACT_OPENCL_DEVICE. For `auto` it goes by the
// stored profile, or else by the devices' properties. Nothing here calls a driver.

#ifndef TESSOCL_OPENCL_DEVICE_SELECTION_H_
#define TESSOCL_OPENCL_DEVICE_SELECTION_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/device_info.h"
#include "stage_costs.h"

namespace tessocl {

// What can be said about TESSERACT_OPENCL_DEVICE before any driver is loaded.
enum class DeviceMode { kAuto, kOff, kNamed };

DeviceMode ModeOf(std::string_view setting);

struct DeviceChoice {
  enum class Outcome {
    kDevice,
    kNone,        // The setting asks for the host, or `auto` prefers it.
    kMissing,     // The setting is valid, but its device is absent or unusable.
    kMeaningless  // The setting names nothing on this host.
  };

  Outcome outcome = Outcome::kNone;
  const DeviceInfo* device = nullptr;  // Into the list. Set for kDevice only.
  std::string reason;
};

// `profile` may be null.
DeviceChoice ChooseDevice(std::string_view setting, const std::vector<DeviceInfo>& devices,
                          const Profile* profile);

// The best usable device, whether or not it beats the host.
DeviceChoice ChooseByProperties(const std::vector<DeviceInfo>& devices);

// Why `auto` passes over a device, even if there is no better one. Empty if it does not.
std::string WhyAutoRefuses(const DeviceInfo& device, const Profile* profile);

// Whether the profile was made with the usable devices and drivers of this list.
bool Describes(const Profile& profile, const std::vector<DeviceInfo>& devices);

// The stored profile, if it describes this list.
std::optional<Profile> LoadProfileFor(const Cache& cache, const std::vector<DeviceInfo>& devices);

}  // namespace tessocl

#endif  // TESSOCL_OPENCL_DEVICE_SELECTION_H_
