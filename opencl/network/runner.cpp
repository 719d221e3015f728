// SPDX-License-Identifier: Apache-2.0

#include "network/runner.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "network/model_store.h"
#include "network/self_test.h"
#include "runtime/log.h"
#include "runtime/verified_program.h"
#include "runtime/watch.h"

namespace tessocl {
namespace {

// The outcome of building for one kind of model. A failure that may pass is not kept.
struct Build {
  std::mutex mutex;
  std::optional<NetworkKernels> kernels;
  std::string refusal;
};

// Throws CompileError also for wrong results: either way the next variant may serve.
NetworkKernels BuildVariant(Device& device, const Variant& variant, ModelKind kind) {
  const ProgramSource source = NetworkProgramSource(device.info(), variant.name, kind);
  const VerifiedProgram verified =
      BuildAndVerify(device, source, "", [variant, kind](Lane& lane, const ProgramPtr& program) {
        return TestNetworkKernels(lane, {program, variant}, kind)
                   ? std::set<std::string>()
                   : std::set<std::string>{"network"};
      });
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
        store(std::make_shared<ModelStore>(device->constant_bytes())),
        batcher(device->lane_count(), [this](const ModelPtr& model, Batcher::Lines lines) {
          RunInBatches(model, std::move(lines));
        }) {
    for (const ModelKind kind : ModelKind::All()) {
      builds[kind.Name()];
    }
  }

  NetworkKernels Kernels(ModelKind kind) {
    if (!kind.integer && !device->info().denormals) {
      throw Declined("float models need subnormal numbers, which the device flushes to zero");
    }
    Build& build = builds.at(kind.Name());
    const std::lock_guard lock(build.mutex);
    if (!build.kernels && build.refusal.empty()) {
      TryVariants(kind, build);
    }
    if (!build.kernels) {
      throw Failure(build.refusal);
    }
    return *build.kernels;
  }

  void TryVariants(ModelKind kind, Build& build) const {
    std::string refusal;
    for (const std::string& name :
         variant.empty() ? VariantsFor(device->info(), kind) : std::vector{variant}) {
      try {
        build.kernels = BuildVariant(*device, FindVariant(name), kind);
        Log(LogLevel::kInfo, kind.Name() + " models use the " + name + " kernels");
        return;
      } catch (const CompileError& error) {
        refusal = error.what();
        Log(LogLevel::kInfo, refusal);
      }
    }
    build.refusal = refusal;
  }

  // Runs `work` in a lane with the model loaded. It must own what it uses.
  void WithModel(const ModelPtr& model, std::function<void(Lane&, const LoadedModel&)> work) {
    device->Execute(
        [models = store, kernels = Kernels(ModelKind::Of(*model)), model,
         work = std::move(work)](Lane& lane) { work(lane, *models->Load(lane, kernels, model)); });
  }

  void RunInBatches(const ModelPtr& model, Batcher::Lines lines) {
    std::sort(lines.begin(), lines.end(),
              [](const TessOclLine* a, const TessOclLine* b) { return a->width > b->width; });
    struct Job {
      std::vector<TessOclLine> lines;
      size_t fitting = 0;
    };
    const auto job = std::make_shared<Job>();
    for (const TessOclLine* line : lines) {
      job->lines.push_back(*line);
    }
    for (size_t first = 0; first < lines.size(); first += std::max<size_t>(job->fitting, 1)) {
      WithModel(model, [job, first](Lane& lane, const LoadedModel& loaded) {
        job->fitting = LinesThatFit(lane, loaded, &job->lines[first], job->lines.size() - first);
        if (job->fitting > 0) {
          RunBatch(lane, loaded, &job->lines[first], job->fitting, nullptr);
        } else {
          Log(LogLevel::kInfo, "a line stays on the host: it does not fit the device's memory");
        }
      });
      for (size_t i = first; i < first + job->fitting; ++i) {
        lines[i]->done = 1;
      }
    }
  }

  const std::shared_ptr<Device> device;
  const std::string variant;
  const std::shared_ptr<ModelStore> store;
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

void NetworkRunner::Run(const ModelPtr& model, TessOclLine* lines, size_t count) {
  Batcher::Lines taken;
  for (TessOclLine* line = lines; line != lines + count; ++line) {
    line->done = 0;
    if (model->Takes(line->width) && LevelsAreValid(*model, line->levels)) {
      taken.push_back(line);
    } else {
      Log(LogLevel::kInfo, "a line stays on the host: its width or contrast is out of range");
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

LayerTrace NetworkRunner::Trace(const ModelPtr& model, const TessOclLine& line) {
  if (!model->Takes(line.width)) {
    throw Declined("the line's width is out of range");
  }
  const auto trace = std::make_shared<LayerTrace>();
  state_->WithModel(model, [line, trace](Lane& lane, const LoadedModel& loaded) {
    RunBatch(lane, loaded, &line, 1, trace.get());
  });
  return std::move(*trace);
}

}  // namespace tessocl
