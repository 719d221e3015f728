// SPDX-License-Identifier: Apache-2.0

#include "stage_costs.h"

#include <algorithm>
#include <stdexcept>

#include "image/samples.h"
#include "image/stages.h"
#include "runtime/drivers.h"
#include "runtime/json.h"
#include "stages/array_stage.h"

namespace tessocl {
namespace {

constexpr const char* kKind = "profile";
constexpr int kFormat = 2;
// A real profile has a few kilobytes. The limit also bounds the depth of nesting.
constexpr size_t kMaxTextBytes = size_t{64} << 10;
constexpr double kMaxMilliseconds = 1e9;
// A smaller lead is within the noise of one measurement.
constexpr double kClearLead = 0.85;

// A profile may name a stage of another release.
Stage Described(const std::string& name) {
  if (const Stage* const stage = FindArrayStage(name)) {
    return *stage;
  }
  for (const Stage* const stage : AllStages()) {
    if (name == stage->name) {
      return *stage;
    }
  }
  return {"", false, nullptr, 0};
}

double ReadMilliseconds(const JsonValue& value) {
  const auto number = value.get<double>();
  if (number < 0 || number > kMaxMilliseconds) {
    throw std::out_of_range("not a time");
  }
  return number;
}

Costs ReadCosts(const JsonValue& value) {
  Costs costs;
  for (const auto& [stage, cost] : value.get_ref<const JsonValue::object_t&>()) {
    costs[stage] = {ReadMilliseconds(cost.at("fixed_ms")),
                    ReadMilliseconds(cost.at("ms_per_unit"))};
  }
  return costs;
}

JsonValue WriteCosts(const Costs& costs) {
  JsonValue value = JsonValue::object();
  for (const auto& [stage, cost] : costs) {
    value[stage] = {{"fixed_ms", cost.fixed_ms}, {"ms_per_unit", cost.ms_per_unit}};
  }
  return value;
}

}  // namespace

Cost Cost::Through(double small_size, double small_ms, double large_size, double large_ms) {
  const double slope =
      std::clamp((large_ms - small_ms) / (large_size - small_size), 0.0, large_ms / large_size);
  return {std::max(0.0, large_ms - slope * large_size), slope};
}

std::vector<const Stage*> AllStages() {
  std::vector<const Stage*> stages(ImageStages().begin(), ImageStages().end());
  stages.insert(stages.end(), {&kIntegerNetwork, &kFloatNetwork});
  return stages;
}

double PageSize(const std::string& stage) {
  const ImageStage* const image = FindImageStage(stage);
  return image != nullptr
             ? static_cast<double>(CheckJob(TypicalJob(*image, kPageWidth, kPageHeight)).source)
             : 6e9;
}

Cost DefaultHostCost(const std::string& stage) {
  return {0, Described(stage).host_milliseconds};
}

std::optional<Profile> Profile::Parse(std::string_view text) {
  if (text.size() > kMaxTextBytes) {
    return std::nullopt;
  }
  try {
    // Deep values are dropped as they are read, since copying one recurses.
    const JsonValue value = JsonValue::parse(
        text, [](int depth, JsonValue::parse_event_t, JsonValue&) { return depth < 8; });
    if (value.at("format") != kFormat || !value.at("devices").is_array()) {
      return std::nullopt;
    }
    Profile profile{ReadCosts(value.at("host")), {}};
    for (const JsonValue& device : value.at("devices")) {
      profile.devices.push_back(
          {device.at("identity").get<std::string>(), device.at("name").get<std::string>(),
           device.at("competes").get<bool>(), ReadMilliseconds(device.at("start_ms")),
           ReadCosts(device.at("costs"))});
    }
    return profile;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

std::string Profile::Text() const {
  JsonValue list = JsonValue::array();
  for (const DeviceScores& device : devices) {
    list.push_back({{"identity", device.identity},
                    {"name", device.name},
                    {"competes", device.competes},
                    {"start_ms", device.start_ms},
                    {"costs", WriteCosts(device.costs)}});
  }
  return ToText({{"format", kFormat}, {"host", WriteCosts(host)}, {"devices", list}});
}

std::optional<Profile> Profile::Load(const Cache& cache) {
  const std::optional<std::string> text = cache.Load(kKind, DriverFingerprint());
  return text ? Parse(*text) : std::nullopt;
}

bool Profile::Store(const Cache& cache) const {
  return cache.Store(kKind, DriverFingerprint(), Text());
}

void Profile::Remove(const Cache& cache) {
  std::error_code ignored;
  std::filesystem::remove(cache.Reserve(kKind, DriverFingerprint()), ignored);
}

const DeviceScores* Profile::Find(const std::string& identity) const {
  const auto found = std::find_if(devices.begin(), devices.end(), [&](const DeviceScores& device) {
    return device.identity == identity;
  });
  return found == devices.end() ? nullptr : &*found;
}

const DeviceScores* Profile::Fastest() const {
  const DeviceScores* fastest = nullptr;
  for (const DeviceScores& device : devices) {
    if (!device.competes && PageSaving(device) > (fastest == nullptr ? 0 : PageSaving(*fastest))) {
      fastest = &device;
    }
  }
  return fastest;
}

Cost Profile::HostCost(const std::string& stage) const {
  auto found = host.find(stage);
  if (found == host.end() && stage == NetworkName(false)) {
    // No host is faster with floats than with bytes.
    found = host.find(NetworkName(true));
  }
  return found == host.end() ? DefaultHostCost(stage) : found->second;
}

double Profile::Saving(const DeviceScores& device, const std::string& stage, double size) const {
  const auto found = device.costs.find(stage);
  if (found == device.costs.end()) {
    return 0;
  }
  const double host_ms = HostCost(stage).At(size);
  const double device_ms = found->second.At(size);
  return device_ms < kClearLead * host_ms ? host_ms - device_ms : 0;
}

double Profile::PageSaving(const DeviceScores& device) const {
  // Most pages take neither a float model nor another way of thresholding.
  constexpr double kShareOfRareStages = 0.01;
  double total = 0;
  for (const auto& [stage, unused] : device.costs) {
    total +=
        (Described(stage).usual ? 1 : kShareOfRareStages) * Saving(device, stage, PageSize(stage));
  }
  return total;
}

}  // namespace tessocl
