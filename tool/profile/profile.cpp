// SPDX-License-Identifier: Apache-2.0

#include "tool/profile/profile.h"

#include <iostream>

#include "network/samples.h"
#include "runtime/errors.h"
#include "runtime/log.h"
#include "runtime/stopwatch.h"
#include "sample_calls.h"
#include "session/earlier_runs.h"
#include "stage_costs.h"
#include "stages/array_stage.h"
#include "tool/base/printing.h"
#include "tool/base/stage_times.h"

namespace tessocl {
namespace {

constexpr int kCalls = 3;
// A stage that takes this long on the small input is not tried on the large one.
constexpr double kHopelessMilliseconds = 2000;
constexpr int kSmallSide = 400;
constexpr int kLineWidth = 1200;
// A GPU needs a whole page to show its pace.
constexpr size_t kGpuLines = 40;
constexpr size_t kCpuLines = 8;

struct Point {
  double size;
  double milliseconds;
};

Cost Fit(const std::function<Point(bool large)>& measure) {
  const Point small = measure(false);
  if (small.milliseconds > kHopelessMilliseconds) {
    return {0, small.milliseconds / small.size};
  }
  const Point large = measure(true);
  return Cost::Through(small.size, small.milliseconds, large.size, large.milliseconds);
}

Cost ImageCost(const ImageStage& stage, Backend& backend, bool processor_time) {
  // A CPU driver's time is in proportion long before a whole page.
  const int divisor = processor_time ? 2 : 1;
  return Fit([&](bool large) {
    ImageTrial trial(stage, large ? kPageWidth / divisor : kSmallSide,
                     large ? kPageHeight / divisor : kSmallSide);
    const auto call = [&] { trial.RunOn(backend); };
    return Point{trial.size(), TimeCalls(call, kCalls, processor_time ? &backend : nullptr)};
  });
}

Cost NetworkCost(bool integer, bool fused, Backend& backend, bool processor_time) {
  SampleShape shape;
  shape.integer = integer;
  shape.rounding = {fused ? DotOrder::kEightFused : DotOrder::kEightLanes, false, fused};
  const ModelPtr model = SampleModel(shape, 1);
  return Fit([&](bool large) {
    const size_t count = !large ? 1 : processor_time ? kCpuLines : kGpuLines;
    SampleLines sample(*model, std::vector<int>(count, kLineWidth), 1);
    LineArrays arrays(model, sample.lines());
    const auto call = [&] {
      backend.Run(arrays.call);
      Require(arrays.done.back() != 0, "a usual line does not fit the device");
    };
    return Point{static_cast<double>(count) * model->Work(kLineWidth),
                 TimeCalls(call, kCalls, processor_time ? &backend : nullptr)};
  });
}

// Which kind of float model the host's Tesseract needs shows only when it loads one.
void BuildFloatKernels(Backend& backend, bool fused) {
  for (const ModelKind kind : ModelKind::All(fused)) {
    if (!kind.integer) {
      PrepareKind(backend, kind);
    }
  }
}

// A stage that fails gets no cost, and so stays on the host.
void MeasureStages(const DeviceInfo& device, const std::vector<std::string>& stages,
                   const Profile& profile, bool fused, DeviceScores& scores) {
  const std::shared_ptr<Backend> backend = OpenApart(device);
  for (const std::string& stage : stages) {
    try {
      // Layout analysis goes to the device that wins, so its kernels are only built.
      if (FindArrayStage(stage) != nullptr) {
        backend->Prepare(stage);
        continue;
      }
      const ImageStage* const image = FindImageStage(stage);
      scores.costs[stage] = image != nullptr ? ImageCost(*image, *backend, scores.competes)
                                             : NetworkCost(stage == NetworkName(true), fused,
                                                           *backend, scores.competes);
      if (stage == NetworkName(false) && profile.Saving(scores, stage, PageSize(stage)) > 0) {
        BuildFloatKernels(*backend, fused);
      }
    } catch (const std::runtime_error& error) {
      scores.costs.erase(stage);
      Warn(Printable(device.name) + ": " + stage + " stays on the processor: " + error.what());
    }
  }
}

// So that the first job finds them in the cache. Work whose kernels fail stays on the host.
void BuildArrayKernels(Backend& backend) {
  for (const ArrayStage* const stage : ArrayStages()) {
    try {
      if (stage->run != nullptr) {
        backend.Prepare(stage->name);
      }
    } catch (const std::runtime_error& error) {
      Warn(std::string(stage->name) + " stays on the processor: " + error.what());
    }
  }
}

DeviceScores MeasureDevice(const DeviceInfo& device, const ProfileOptions& options,
                           const Profile& profile, bool fused) {
  DeviceScores scores{device.Identity(), device.name, device.cpu, 0, {}};
  try {
    MeasureStages(device, options.stages, profile, fused, scores);
    const Stopwatch stopwatch;
    const std::shared_ptr<Backend> second = OpenApart(device);
    if (scores.costs.count(NetworkName(true)) != 0) {
      PrepareKind(*second, {true, DotOrder::kSequential, fused});
    }
    scores.start_ms = stopwatch.Milliseconds();
    if (!scores.competes && profile.PageSaving(scores) > 0) {
      BuildArrayKernels(*second);
    }
  } catch (const std::runtime_error& error) {
    scores.costs.clear();
    Warn(Printable(device.name) + " is not used: " + error.what());
  }
  return scores;
}

void NoteCachedKernels(const Cache& cache, const Profile& profile) {
  const EarlierRuns earlier_runs(cache);
  earlier_runs.ForgetFoundNothing();
  const DeviceScores* const fastest = profile.Fastest();
  if (fastest == nullptr) {
    return;
  }
  for (const auto& [stage, unused] : fastest->costs) {
    earlier_runs.SetWarmDevice(FindImageStage(stage) != nullptr
                                   ? Kernels::kImages
                                   : NetworkKernels(stage == NetworkName(true)),
                               fastest->identity);
  }
}

void Print(const Profile& profile, const ProfileOptions& options) {
  const DeviceScores* const fastest = profile.Fastest();
  JsonValue rows = JsonValue::array();
  for (const DeviceScores& device : profile.devices) {
    for (const std::string& stage : options.stages) {
      rows.push_back(
          {{"device", device.name},
           {"stage", stage},
           {"host_ms", PageMilliseconds(profile.host, stage)},
           {"device_ms", PageMilliseconds(device.costs, stage)},
           {"processor_time", device.competes},
           {"used", &device == fastest && profile.Saving(device, stage, PageSize(stage)) > 0}});
    }
  }
  if (options.json) {
    PrintJson({{"chosen", fastest == nullptr ? JsonValue() : JsonValue(fastest->name)},
               {"stages", rows}});
    return;
  }
  PrintTable({{"device", "device"},
              {"stage", "stage"},
              {"host_ms", "host ms", 1},
              {"device_ms", "device ms", 1},
              {"used", "used"}},
             rows);
  std::cout
      << "\nTimes are for a letter page at 300 dpi. A CPU driver's are summed over its threads.\n"
      << (fastest == nullptr ? "No GPU beats the processor, so 'auto' uses none.\n"
                             : "'auto' uses " + Printable(fastest->name) + ", which starts in " +
                                   Decimal(fastest->start_ms, 0) + " ms.\n");
}

}  // namespace

int RunProfile(const ProfileOptions& options) {
  const Cache cache;
  if (cache.Reserve("profile", "").empty()) {
    throw std::runtime_error(
        "there is nowhere to keep a profile: $XDG_CACHE_HOME/tesseract-opencl "
        "must be a directory that you, and only you, can write");
  }
  const std::vector<DeviceInfo> devices = ListDevicesApart();
  // It throws if there is nothing to measure.
  ChooseToolDevice("auto", devices);

  bool fused = false;
  Profile profile{MeasureHost(options.tesseract, options.stages, &fused), {}};
  for (const DeviceInfo& device : devices) {
    if (device.unusable.empty() && profile.Find(device.Identity()) == nullptr) {
      profile.devices.push_back(MeasureDevice(device, options, profile, fused));
    }
  }
  if (!profile.Store(cache)) {
    throw std::runtime_error("cannot write the profile in " + cache.directory().string());
  }
  NoteCachedKernels(cache, profile);
  Print(profile, options);
  return 0;
}

}  // namespace tessocl
