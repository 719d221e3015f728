// SPDX-License-Identifier: Apache-2.0

#include "opencl_device_selection.h"

#include <algorithm>
#include <charconv>
#include <functional>
#include <optional>
#include <set>
#include <tuple>

#include "common/settings.h"

namespace tessocl {
namespace {

using Devices = std::vector<DeviceInfo>;
using Outcome = DeviceChoice::Outcome;

// A longer number that is no device's may be part of a name, as in "4090".
constexpr size_t kMaxIndexDigits = 2;

std::optional<size_t> AsNumber(const std::string& text) {
  size_t number = 0;
  const char* const end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && rest == end ? std::optional(number) : std::nullopt;
}

// Without a measurement: a usable device, a card with its own memory, then the most arithmetic.
auto Rank(const DeviceInfo& device) {
  return std::make_tuple(device.unusable.empty(), device.gpu, !device.shares_host_memory,
                         uint64_t{device.compute_units} * std::max(1U, device.megahertz));
}

// The first of the best. Null if none matches.
const DeviceInfo* Best(const Devices& devices,
                       const std::function<bool(const DeviceInfo&)>& matches) {
  const DeviceInfo* best = nullptr;
  for (const DeviceInfo& device : devices) {
    if (matches(device) && (best == nullptr || Rank(device) > Rank(*best))) {
      best = &device;
    }
  }
  return best;
}

DeviceChoice Take(const DeviceInfo& device, const std::string& reason) {
  if (!device.unusable.empty()) {
    return {Outcome::kMissing, nullptr, device.name + " cannot be used: " + device.unusable};
  }
  return {Outcome::kDevice, &device, reason};
}

DeviceChoice Meaningless(const Devices& devices) {
  std::string list;
  for (const DeviceInfo& device : devices) {
    list += std::to_string(device.number) + " = " + device.name + ", ";
  }
  return {Outcome::kMeaningless, nullptr,
          "TESSERACT_OPENCL_DEVICE names no device; the choices are " + list +
              "gpu, cpu, auto and off"};
}

DeviceChoice ChooseByType(const Devices& devices, bool gpu) {
  const DeviceInfo* const device =
      Best(devices, [gpu](const DeviceInfo& info) { return gpu ? info.gpu : info.cpu; });
  if (device == nullptr) {
    return {
        Outcome::kMissing, nullptr,
        std::string("there is no such device: no OpenCL driver offers a ") + (gpu ? "GPU" : "CPU")};
  }
  return Take(*device, "it is the best of the type that was asked for");
}

DeviceChoice ChooseNamed(const std::string& setting, const Devices& devices) {
  if (setting == "gpu" || setting == "cpu") {
    return ChooseByType(devices, setting == "gpu");
  }
  if (const std::optional<size_t> number = AsNumber(setting)) {
    if (*number >= 1 && *number <= devices.size()) {
      return Take(devices[*number - 1], "it has the number that was asked for");
    }
    if (*number == 1) {
      // The user means a device, though this is also the number after the last.
      return ChooseByProperties(devices);
    }
    if (*number == devices.size() + 1) {
      return {Outcome::kNone, nullptr, "the number after the last device's means none"};
    }
    if (setting.size() <= kMaxIndexDigits) {
      return Meaningless(devices);
    }
  }
  const DeviceInfo* const device = Best(devices, [&](const DeviceInfo& info) {
    return Normalize(info.name).find(setting) != std::string::npos;
  });
  return device == nullptr ? Meaningless(devices)
                           : Take(*device, "it has the name that was asked for");
}

DeviceChoice ChooseAutomatically(const Devices& devices, const Profile* profile) {
  if (profile == nullptr) {
    const DeviceInfo* const gpu =
        Best(devices, [](const DeviceInfo& info) { return WhyAutoRefuses(info, nullptr).empty(); });
    return gpu != nullptr
               ? Take(*gpu, "it is the best GPU by its properties")
               : DeviceChoice{Outcome::kNone, nullptr, "there is no usable GPU, and no profile"};
  }
  const DeviceScores* const fastest = profile->Fastest();
  const DeviceInfo* const device = Best(devices, [&](const DeviceInfo& info) {
    return fastest != nullptr && info.unusable.empty() && info.Identity() == fastest->identity;
  });
  return device != nullptr ? Take(*device, "it is the fastest in the profile")
                           : DeviceChoice{Outcome::kNone, nullptr,
                                          "the profile has no GPU that beats the processor"};
}

}  // namespace

DeviceMode ModeOf(std::string_view setting) {
  const std::string word = Normalize(setting);
  if (word.empty() || word == "auto") {
    return DeviceMode::kAuto;
  }
  return word == "off" || word == "native" ? DeviceMode::kOff : DeviceMode::kNamed;
}

DeviceChoice ChooseDevice(std::string_view setting, const Devices& devices,
                          const Profile* profile) {
  switch (ModeOf(setting)) {
    case DeviceMode::kAuto:
      return ChooseAutomatically(devices, profile);
    case DeviceMode::kNamed:
      return ChooseNamed(Normalize(setting), devices);
    default:
      return {Outcome::kNone, nullptr, "devices are turned off"};
  }
}

DeviceChoice ChooseByProperties(const Devices& devices) {
  const DeviceInfo* const device = Best(devices, [](const DeviceInfo&) { return true; });
  if (device == nullptr) {
    return {Outcome::kMissing, nullptr, "there is no such device: no OpenCL driver offers one"};
  }
  return Take(*device, "it is the best by its properties");
}

std::string WhyAutoRefuses(const DeviceInfo& device, const Profile* profile) {
  if (!device.unusable.empty()) {
    return device.unusable;
  }
  if (device.cpu) {
    return "it runs on the processor, with threads and memory of its own";
  }
  if (profile == nullptr) {
    return device.gpu ? "" : "it is no GPU, and no profile shows that it beats the processor";
  }
  const DeviceScores* const scores = profile->Find(device.Identity());
  return scores != nullptr && profile->PageSaving(*scores) > 0
             ? ""
             : "the profile shows no stage in which it beats the processor";
}

bool Describes(const Profile& profile, const Devices& devices) {
  std::set<std::string> present;
  for (const DeviceInfo& device : devices) {
    if (device.unusable.empty()) {
      present.insert(device.Identity());
    }
  }
  std::set<std::string> measured;
  for (const DeviceScores& scores : profile.devices) {
    measured.insert(scores.identity);
  }
  return present == measured;
}

std::optional<Profile> LoadProfileFor(const Cache& cache, const Devices& devices) {
  const std::optional<Profile> profile = Profile::Load(cache);
  return profile && Describes(*profile, devices) ? profile : std::nullopt;
}

}  // namespace tessocl
