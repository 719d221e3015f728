// SPDX-License-Identifier: Apache-2.0
//
// The profile: how long each stage takes on the CPU and on each device, as measured by
// `tesseract-opencl profile` and kept in the cache. `auto` decides by it which device is worth
// starting, and for which stages.

#ifndef TESSOCL_STAGE_COSTS_H_
#define TESSOCL_STAGE_COSTS_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "network/variants.h"
#include "runtime/cache.h"

namespace tessocl {

// The size of an image job is its source's bytes. That of network work is weights times time steps.
struct Cost {
  double fixed_ms = 0;
  double ms_per_unit = 0;

  // The line through two measurements, bent so that neither part is negative.
  static Cost Through(double small_size, double small_ms, double large_size, double large_ms);

  double At(double size) const { return fixed_ms + ms_per_unit * size; }
};

// By the stages' names. A stage that a device cannot do is absent.
using Costs = std::map<std::string, Cost>;

// Those that a profile measures: the image stages, then the two networks.
std::vector<const Stage*> AllStages();

// The size of a stage's work on a letter page of English at 300 dpi.
double PageSize(const std::string& stage);
constexpr int kPageWidth = 2550;
constexpr int kPageHeight = 3300;

// By the stage's own description.
Cost DefaultHostCost(const std::string& stage);

struct DeviceScores {
  std::string identity;  // As DeviceInfo::Identity.
  std::string name;
  // It computes on the host's cores. Its costs are then processor time, and `auto` leaves it alone.
  bool competes = false;
  double start_ms = 0;  // To load the drivers, open the device and load cached kernels.
  Costs costs;
};

struct Profile {
  Costs host;
  std::vector<DeviceScores> devices;

  // Nothing for text that Text cannot have written.
  static std::optional<Profile> Parse(std::string_view text);
  std::string Text() const;

  // A profile belongs to one host with one set of drivers.
  static std::optional<Profile> Load(const Cache& cache);
  bool Store(const Cache& cache) const;
  static void Remove(const Cache& cache);

  const DeviceScores* Find(const std::string& identity) const;
  // Of those that do not compete. Null if none beats the host anywhere.
  const DeviceScores* Fastest() const;

  Cost HostCost(const std::string& stage) const;
  // The milliseconds that the device saves on work of that size; 0 unless it is clearly faster.
  double Saving(const DeviceScores& device, const std::string& stage, double size) const;
  double PageSaving(const DeviceScores& device) const;
};

}  // namespace tessocl

#endif  // TESSOCL_STAGE_COSTS_H_
