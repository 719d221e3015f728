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
#include "runtime/watch.h"

namespace tessocl {
namespace {

// The host's twin checks no more of a real line than this, unless there is no shorter one.
constexpr double kMostCheckedWork = 3e8;

// The outcome of building for one kind of model. A failure that may pass is not kept.
struct Build {
  std::mutex mutex;
  std::optional<NetworkKernels> kernels;
  std::map<std::string, std::string> refusals;  // By variant.
  std::set<std::string> checked_models;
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
  return {verified.program, variant, verified.key};
}

}  // namespace

struct NetworkRunner::State {
  State(std::shared_ptr<Device> shared_device, std::string forced_variant)
      : device(std::move(shared_device)),
        variant(std::move(forced_variant)),
        store(std::make_shared<ModelStore>(device->constant_bytes())),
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

  // The first time that these kernels have run a model, one of the lines, which fall in width, is
  // compared with the host's. Kernels that fail are not used again, by any process.
  void CheckRealLine(const NetworkKernels& kernels, const Model& model,
                     const TessOclFullLine* first, const TessOclFullLine* last) {
    Build& build = BuildFor(ModelKind::Of(model));
    const std::lock_guard lock(build.mutex);
    const std::string key = kernels.verdict_key + "\n" + model.identity();
    const std::string name = kernels.variant.name;
    if (build.refusals.count(name) == 0 && build.checked_models.count(key) == 0) {
      const TessOclFullLine& line = *std::find_if(first, last, [&](const TessOclFullLine& one) {
        return model.Work(one.width) <= kMostCheckedWork;
      });
      const std::set<std::string> wrong = Verdict(device->cache(), key, [&] {
        return TwinAgrees(model, line) ? std::set<std::string>() : std::set<std::string>{"line"};
      });
      if (wrong.empty()) {
        build.checked_models.insert(key);
      } else {
        StoreVerdict(device->cache(), kernels.verdict_key, wrong);
        build.refusals[name] = "the " + name + " kernels gave wrong results for a real line";
        build.kernels.reset();
      }
    }
    if (build.refusals.count(name) != 0) {
      throw Failure(build.refusals[name]);
    }
  }

  // Runs `work` in a lane with the model loaded. It must own what it uses.
  NetworkKernels WithModel(const ModelPtr& model,
                           std::function<void(Lane&, const LoadedModel&)> work) {
    NetworkKernels kernels = Kernels(ModelKind::Of(*model));
    device->Execute([models = store, kernels, model, work = std::move(work)](Lane& lane) {
      work(lane, *models->Load(lane, kernels, model));
    });
    return kernels;
  }

  void RunInBatches(const ModelPtr& model, Batcher::Lines lines) {
    std::sort(lines.begin(), lines.end(), [](const TessOclFullLine* a, const TessOclFullLine* b) {
      return a->width > b->width;
    });
    struct Job {
      std::vector<TessOclFullLine> lines;
      size_t fitting = 0;
    };
    const auto job = std::make_shared<Job>();
    for (const TessOclFullLine* line : lines) {
      job->lines.push_back(*line);
    }
    for (size_t first = 0; first < lines.size(); first += std::max<size_t>(job->fitting, 1)) {
      const NetworkKernels kernels =
          WithModel(model, [job, first](Lane& lane, const LoadedModel& loaded) {
            job->fitting =
                LinesThatFit(lane, loaded, &job->lines[first], job->lines.size() - first);
            if (job->fitting > 0) {
              RunBatch(lane, loaded, &job->lines[first], job->fitting, nullptr);
            } else {
              Log(LogLevel::kInfo,
                  "a line is read on the processor: it does not fit the device's memory");
            }
          });
      if (job->fitting > 0) {
        CheckRealLine(kernels, *model, &job->lines[first], &job->lines[first + job->fitting - 1]);
      }
      for (size_t i = first; i < first + job->fitting; ++i) {
        lines[i]->done = 1;
      }
    }
  }

  const std::shared_ptr<Device> device;
  const std::string variant;
  const std::shared_ptr<ModelStore> store;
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

void NetworkRunner::Run(const ModelPtr& model, TessOclFullLine* lines, size_t count) {
  Batcher::Lines taken;
  for (TessOclFullLine* line = lines; line != lines + count; ++line) {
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

LayerTrace NetworkRunner::Trace(const ModelPtr& model, const TessOclFullLine& line) {
  if (!model->Takes(line)) {
    throw Declined("the line's width is out of range");
  }
  const auto trace = std::make_shared<LayerTrace>();
  state_->WithModel(model, [line, trace](Lane& lane, const LoadedModel& loaded) {
    RunBatch(lane, loaded, &line, 1, trace.get());
  });
  return std::move(*trace);
}

}  // namespace tessocl
