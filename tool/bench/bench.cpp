// SPDX-License-Identifier: Apache-2.0

#include "tool/bench/bench.h"

#include <algorithm>
#include <iostream>
#include <optional>
#include <utility>

#include "runtime/log.h"
#include "stage_costs.h"
#include "tool/base/common.h"
#include "tool/base/printing.h"
#include "tool/base/stage_times.h"
#include "tool/bench/bench_jobs.h"
#include "tool/bench/bench_register.h"
#include "tool/bench/bench_training.h"

namespace tessocl {
namespace {

constexpr int kDeviceCalls = 9;

bool Asked(const BenchOptions& options, const std::string& mode) {
  return std::count(options.modes.begin(), options.modes.end(), mode) > 0;
}

// From another process, since a driver in this one would add to every child's peak memory. Null if
// there is none.
JsonValue FindDevice(const BenchOptions& options) {
  const JsonValue list =
      JsonValue::parse(Capture({options.tool, "devices", "--json", "--device",
                                options.device.empty() ? "auto" : options.device}));
  const JsonValue& number = list.at("tool_device");
  return number.is_null() ? number : list.at("devices").at(number.get<size_t>() - 1);
}

bool NeedsDevice(const BenchMode& mode) {
  return mode.setup == Setup::kDevice || mode.setup == Setup::kServer;
}

std::vector<BenchMode> ChooseModes(const BenchOptions& options, bool have_device) {
#ifdef TESSOCL_WITH_SERVER
  constexpr bool kHaveServer = true;
#else
  constexpr bool kHaveServer = false;
#endif
  std::vector<BenchMode> modes;
  for (const BenchMode& mode : kBenchModes) {
    const bool possible =
        (have_device || !NeedsDevice(mode)) && (kHaveServer || mode.setup != Setup::kServer);
    if (Asked(options, mode.name) && !possible) {
      throw std::runtime_error(
          std::string("the mode ") + mode.name + " needs " +
          (have_device ? "a build with the server" : "a device; see 'tesseract-opencl devices'"));
    }
    if (options.modes.empty() ? mode.by_default && possible : Asked(options, mode.name)) {
      modes.push_back(mode);
    }
  }
  if ((!modes.empty() || Asked(options, kShortcutsMode)) && options.pages.empty()) {
    throw std::runtime_error("give the pages to read; only '--mode stages' needs none");
  }
  return modes;
}

JsonValue TimeTraining(const BenchOptions& options, const std::string& device) {
  JsonValue rows = JsonValue::array();
  std::optional<BenchTraining> training;
  for (const TrainingMode& mode : kTrainingModes) {
    if (!Asked(options, mode.name)) {
      continue;
    }
    if (mode.on_device && device.empty()) {
      throw std::runtime_error(std::string("the mode ") + mode.name +
                               " needs a device; see 'tesseract-opencl devices'");
    }
    rows.push_back((training ? *training : training.emplace(options, device)).Run(mode));
  }
  return rows;
}

JsonValue StageRow(const std::string& stage, const JsonValue& host_ms, double device_ms,
                   bool same) {
  return {{"stage", stage},
          {"host_ms", host_ms},
          {"device_ms", device_ms},
          {"ratio", host_ms.is_null() ? host_ms : JsonValue(host_ms.get<double>() / device_ms)},
          {"same", same}};
}

void TimeImageStages(const BenchOptions& options, const std::string& device, JsonValue& rows) {
  const Costs host = MeasureHost(options.tesseract, StageNames());
  const std::shared_ptr<Backend> engine = OpenApart(ChooseToolDevice(device));
  for (const ImageStage* const stage : ImageStages()) {
    ImageTrial trial(*stage, kPageWidth, kPageHeight);
    const double device_ms = TimeCalls([&] { trial.RunOn(*engine); }, kDeviceCalls);
    rows.push_back(
        StageRow(stage->name, PageMilliseconds(host, stage->name), device_ms, trial.RanRight()));
  }
}

// The network's time a page comes from the reports of two modes.
void AddNetworkStage(const JsonValue& jobs, JsonValue& rows) {
  const auto find = [&](const char* mode) {
    return std::find_if(jobs.begin(), jobs.end(),
                        [&](const JsonValue& job) { return job["mode"] == mode; });
  };
  const auto device = find("one-thread");
  const auto host = find("no-device");
  if (device == jobs.end() || host == jobs.end() || device->at("device_lines") == 0) {
    return;
  }
  const auto per_page = [](const JsonValue& job) {
    return (job["network_device_ms"].get<double>() + job["network_host_ms"].get<double>()) /
           job["pages"].get<double>();
  };
  rows.push_back(StageRow("network", per_page(*host), per_page(*device),
                          device->at("same") == true && host->at("same") == true));
}

void Print(const JsonValue& results) {
  if (!results["device"].is_null()) {
    std::cout << "Device: " << Printable(results["device"]) << "\n\n";
  }
  PrintTable({{"mode", "mode"},
              {"pages", "pages"},
              {"stock_seconds", "stock s", 2},
              {"seconds", "patched s", 2},
              {"pages_per_second", "pages/s", 2},
              {"ratio", "speed-up", 2},
              {"same", "same"},
              {"stock_peak_mb", "stock MB"},
              {"peak_mb", "patched MB"},
              {"server_peak_mb", "server MB"},
              {"device_lines", "device lines"},
              {"host_lines", "host lines"}},
             results["jobs"]);
  bool first = results["jobs"].empty();
  const auto print_next = [&](const std::vector<Column>& columns, const JsonValue& rows) {
    std::cout << (rows.empty() || std::exchange(first, false) ? "" : "\n");
    PrintTable(columns, rows);
  };
  for (const JsonValue& job : results["jobs"]) {
    print_next({{"phase", "phase"}, {"ms_per_page", "ms a page", 1}, {"percent", "%", 1}},
               job["phases"]);
  }
  print_next({{"shortcut", "shortcut"},
              {"uses", "uses"},
              {"calls", "calls"},
              {"own_ms", "Tesseract's ms", 1},
              {"ms", "our ms", 1},
              {"gain_percent", "gain %", 1},
              {"same", "same"}},
             results["shortcuts"]);
  print_next({{"stage", "stage, a page"},
              {"host_ms", "host ms", 2},
              {"device_ms", "device ms", 2},
              {"ratio", "speed-up", 1},
              {"same", "same"}},
             results["stages"]);
  print_next({{"mode", "mode"},
              {"lines", "lines"},
              {"stock_threads", "stock threads"},
              {"stock_seconds", "stock s", 2},
              {"seconds", "patched s", 2},
              {"ratio", "speed-up", 2},
              {"same", "same"},
              {"stock_peak_mb", "stock MB"},
              {"peak_mb", "patched MB"},
              {"device_lines", "device lines"}},
             results["training"]);
}

bool AllSame(const JsonValue& rows) {
  return std::all_of(rows.begin(), rows.end(),
                     [](const JsonValue& row) { return row.value("same", true); });
}

}  // namespace

std::vector<std::string> BenchModeNames(bool with_training) {
  std::vector<std::string> names(kBenchModes.size());
  std::transform(kBenchModes.begin(), kBenchModes.end(), names.begin(),
                 [](const BenchMode& mode) { return mode.name; });
  names.insert(names.end(), {kStagesMode, kShortcutsMode});
  for (size_t i = 0; with_training && i < kTrainingModes.size(); ++i) {
    names.emplace_back(kTrainingModes[i].name);
  }
  return names;
}

int RunBench(const BenchOptions& options) {
  const JsonValue device = FindDevice(options);
  const std::string number = device.is_null() ? options.device : ToText(device["number"]);
  const std::vector<BenchMode> modes = ChooseModes(options, !device.is_null());
  if (device.is_null() && options.modes.empty()) {
    Warn("there is no device to use, so the modes that need one are left out");
  }
  JsonValue results = {{"label", options.label},
                       {"tesseract", nullptr},
                       {"device", device.is_null() ? device : device["name"]},
                       {"driver", device.is_null() ? device : device["driver"]},
                       {"cores", options.cores},
                       {"arguments", ArgumentsFor(options.passed)},
                       {"jobs", JsonValue::array()},
                       {"stages", JsonValue::array()},
                       {"shortcuts", Asked(options, kShortcutsMode) ? CompareShortcuts(options)
                                                                    : JsonValue::array()},
                       {"training", TimeTraining(options, device.is_null() ? "" : number)}};
  if (!modes.empty()) {
    // `auto` may use the device too, and then needs the same warm cache.
    const bool warm =
        !device.is_null() && std::any_of(modes.begin(), modes.end(), [&](const BenchMode& mode) {
          return NeedsDevice(mode) || (mode.setup == Setup::kNothing && device["used"] == true);
        });
    BenchJobs jobs(options, warm ? number : "");
    results["tesseract"] = jobs.version();
    Warn(jobs.Forecast(modes));
    for (const BenchMode& mode : modes) {
      const JsonValue& row = results["jobs"].emplace_back(jobs.Run(mode));
      Warn(mode.name + (": " + Decimal(row["seconds"], 2)) + " s against " +
           Decimal(row["stock_seconds"], 2) + " s, " +
           (row["same"] == true ? "same outputs" : "DIFFERENT OUTPUTS"));
    }
  }
  if (options.modes.empty() ? !device.is_null() : Asked(options, kStagesMode)) {
    TimeImageStages(options, number, results["stages"]);
  }
  AddNetworkStage(results["jobs"], results["stages"]);
  options.json ? PrintJson(results) : Print(results);
  if (!AllSame(results["shortcuts"])) {
    throw std::runtime_error("some shortcuts' results differ from Tesseract's own");
  }
  if (!AllSame(results["jobs"]) || !AllSame(results["stages"]) || !AllSame(results["training"])) {
    throw std::runtime_error("some outputs differ from stock's");
  }
  return 0;
}

}  // namespace tessocl
