// SPDX-License-Identifier: Apache-2.0

#include "network/runner.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include "network/model_store.h"
#include "network/self_test.h"
#include "runtime/log.h"
#include "runtime/verified_program.h"

namespace tessocl {
namespace {

// The outcome of building for one kind of model. A failure that may pass is not kept.
struct Build {
  std::mutex mutex;
  std::optional<NetworkKernels> kernels;
  std::map<std::string, std::string> refusals;  // By variant.
};

// Throws CompileError also for wrong results.
NetworkKernels BuildVariant(Device& device, const Variant& variant, ModelKind kind, bool last) {
  const ProgramSource source = NetworkProgramSource(device.info(), variant.name, kind);
  const auto test = [variant, kind](Lane& lane, const ProgramPtr& program) {
    return TestNetworkKernels(lane, {program, variant}, kind) ? std::set<std::string>()
                                                              : std::set<std::string>{"network"};
  };
  const VerifiedProgram verified = BuildAndVerify(device, source, test, !last);
  if (!verified.wrong.empty()) {
    throw CompileError("the self-test of the " + source.name + " kernels gave wrong results");
  }
  return {verified.program, variant};
}

}  // namespace

struct NetworkRunner::State {
  State(std::shared_ptr<Device> shared_device, std::string forced_variant)
      : device(std::move(shared_device)),
        variant(std::move(forced_variant)),
        store(device->constant_bytes()),
        batcher(device->lane_count(), [this](const ModelPtr& model, Batcher::Lines lines) {
          RunInBatches(model, std::move(lines));
        }) {}

  Build& BuildFor(ModelKind kind) {
    const std::lock_guard lock(builds_mutex);
    return builds[kind.Name()];
  }

  NetworkKernels Kernels(ModelKind kind) {
    if (!kind.integer && !device->info().denormals) {
      throw Declined("float models need subnormal numbers, which the device flushes to zero");
    }
    Build& build = BuildFor(kind);
    const std::lock_guard lock(build.mutex);
    const std::vector<std::string> names =
        variant.empty() ? VariantsFor(device->info(), kind) : std::vector{variant};
    for (auto name = names.begin(); !build.kernels; ++name) {
      const bool last = name + 1 == names.end();
      try {
        TryVariant(kind, *name, last, build);
      } catch (const std::runtime_error& error) {
        if (last || device->given_up()) {
          throw;
        }
        Log(LogLevel::kInfo, "the " + *name + " kernels are passed over: " + error.what());
      }
    }
    return *build.kernels;
  }

  void TryVariant(ModelKind kind, const std::string& name, bool last, Build& build) const {
    if (build.refusals.count(name) != 0) {
      throw Failure(build.refusals[name]);
    }
    try {
      build.kernels = BuildVariant(*device, FindVariant(name), kind, last);
    } catch (const CompileError& error) {
      build.refusals[name] = error.what();
      throw;
    }
    Log(LogLevel::kInfo, kind.Name() + " models use the " + name + " kernels");
  }

  // Runs `work` in a lane with the model loaded.
  void WithModel(const ModelPtr& model,
                 const std::function<void(Lane&, const LoadedModel&)>& work) {
    const NetworkKernels kernels = Kernels(ModelKind::Of(*model));
    device->Execute([&](Lane& lane) { work(lane, *store.Load(lane, kernels, model)); });
  }

  void RunInBatches(const ModelPtr& model, Batcher::Lines lines) {
    std::stable_sort(lines.begin(), lines.end(), [](const NetworkLine* a, const NetworkLine* b) {
      return a->width > b->width;
    });
    std::vector<NetworkLine> sorted;
    for (const NetworkLine* line : lines) {
      sorted.push_back(*line);
    }
    for (size_t first = 0, fitting = 0; first < lines.size();
         first += std::max<size_t>(fitting, 1)) {
      WithModel(model, [&](Lane& lane, const LoadedModel& loaded) {
        fitting = LinesThatFit(lane, loaded, &sorted[first], sorted.size() - first);
        if (fitting > 0) {
          RunBatch(lane, loaded, &sorted[first], fitting, nullptr);
        } else {
          Log(LogLevel::kInfo,
              "a line is read on the processor: it does not fit the device's memory");
        }
      });
      for (size_t i = first; i < first + fitting; ++i) {
        lines[i]->done = 1;
      }
    }
  }

  const std::shared_ptr<Device> device;
  const std::string variant;
  ModelStore store;
  std::mutex builds_mutex;
  std::map<std::string, Build> builds;
  Batcher batcher;
};

NetworkRunner::NetworkRunner(std::shared_ptr<Device> device, std::string variant)
    : state_(std::make_unique<State>(std::move(device), std::move(variant))) {}

NetworkRunner::~NetworkRunner() = default;

std::string NetworkRunner::PrepareKernels(ModelKind kind) {
  return state_->Kernels(kind).variant.name;
}

void NetworkRunner::Prepare(const ModelPtr& model) {
  state_->WithModel(model, [](Lane&, const LoadedModel&) {});
}

void NetworkRunner::Run(const ModelPtr& model, NetworkLine* lines, size_t count) {
  Batcher::Lines taken;
  for (NetworkLine* line = lines; line != lines + count; ++line) {
    line->done = 0;
    if (model->Takes(*line)) {
      taken.push_back(line);
    } else {
      Log(LogLevel::kInfo,
          "a line is read on the processor: its width or contrast is out of range");
    }
  }
  if (!taken.empty()) {
    // Before it takes a lane from callers whose kernels are ready.
    state_->Kernels(ModelKind::Of(*model));
    state_->batcher.Run(model, std::move(taken));
  }
}

const Batcher& NetworkRunner::batcher() const {
  return state_->batcher;
}

LayerTrace NetworkRunner::Trace(const ModelPtr& model, const NetworkLine& line) {
  if (!model->Takes(line)) {
    throw Declined("the line's width is out of range");
  }
  LayerTrace trace;
  state_->WithModel(model, [&](Lane& lane, const LoadedModel& loaded) {
    RunBatch(lane, loaded, &line, 1, &trace);
  });
  return trace;
}

}  // namespace tessocl
