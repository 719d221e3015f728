// SPDX-License-Identifier: Apache-2.0

#include "training/runner.h"

#include <utility>

#include "network/samples.h"
#include "runtime/log.h"
#include "runtime/verified_program.h"
#include "runtime/watch.h"
#include "training/samples.h"
#include "training/twin.h"

namespace tessocl::training {
namespace {

// The work owns what it uses, since it may outlive the call.
using Work = std::function<void(Lane&)>;

class DeviceMachine : public Machine {
 public:
  DeviceMachine(std::function<void(Work)> execute, ArenaPtr arena, Kernels kernels, ModelPtr model,
                size_t most_bytes)
      : execute_(std::move(execute)),
        arena_(std::move(arena)),
        kernels_(std::move(kernels)),
        model_(std::move(model)),
        most_bytes_(most_bytes) {}
  DeviceMachine(const DeviceMachine&) = delete;
  DeviceMachine& operator=(const DeviceMachine&) = delete;

  ~DeviceMachine() override {
    try {
      execute_([arena = arena_](Lane& /*lane*/) { arena->reset(); });
    } catch (...) {  // NOLINT(bugprone-empty-catch): the runner keeps it.
    }
  }

  void Load(const std::vector<float>& state) override {
    execute_([arena = arena_, kernels = kernels_, model = model_, state, bytes = most_bytes_](
                 Lane& lane) { arena->emplace(lane, kernels, model, state, bytes); });
  }

  std::vector<float> Run(const Job& job) override {
    return Fetch([job](Lane& lane, DeviceArena& arena) { return arena.Run(lane, job); });
  }

  std::vector<float> Save() override {
    return Fetch([](Lane& lane, DeviceArena& arena) { return arena.Save(lane); });
  }

 private:
  std::vector<float> Fetch(std::function<std::vector<float>(Lane&, DeviceArena&)> call) {
    const auto numbers = std::make_shared<std::vector<float>>();
    execute_([arena = arena_, numbers, call = std::move(call)](Lane& lane) {
      *numbers = call(lane, arena->value());
    });
    return std::move(*numbers);
  }

  std::function<void(Work)> execute_;
  ArenaPtr arena_;
  Kernels kernels_;
  ModelPtr model_;
  size_t most_bytes_;
};

bool KernelsAgree(Lane& lane, const Kernels& kernels, ModelKind kind, size_t most_bytes) {
  SampleShape shape;
  shape.integer = false;
  shape.habits = {kind.dot_order, false, kind.fused};
  shape.height = 7;
  shape.features = 5;
  shape.column_units = 7;
  shape.line_units = {-18};
  shape.outputs = 19;
  shape.max_width = 3;
  const ModelPtr model = SampleModel(shape, 1);
  const Plan plan(model, 0);
  const std::vector<int> widths =
      lane.device().simulator ? std::vector{3} : std::vector{58, 1000, 4, 301};
  Twin twin(model);
  const std::vector<uint32_t> expected = TrainOnSamples(plan, twin, widths);
  NoteProgress();
  DeviceMachine machine([&](const Work& work) { work(lane); },
                        std::make_shared<ArenaPtr::element_type>(), kernels, model, most_bytes);
  return TrainOnSamples(plan, machine, widths) == expected;
}

Kernels Tested(Device& device, Kernels kernels, ModelKind kind, bool replaceable) {
  const auto test = [kernels, kind, bytes = device.training_bytes()](Lane& lane,
                                                                     const ProgramPtr& program) {
    Kernels built = kernels;
    built.program = program;
    return KernelsAgree(lane, built, kind, bytes) ? std::set<std::string>()
                                                  : std::set<std::string>{"training"};
  };
  const ProgramSource source = SourceFor(device.info(), kernels, kind);
  const VerifiedProgram verified = BuildAndVerify(device, source, test, replaceable);
  if (!verified.wrong.empty()) {
    throw CompileError("the self-test of the " + source.name + " kernels gave wrong results");
  }
  kernels.program = verified.program;
  return kernels;
}

}  // namespace

Runner::Runner(std::shared_ptr<Device> device, std::string variant)
    : device_(std::move(device)), variant_(std::move(variant)) {}

Kernels Runner::Build(ModelKind kind) const {
  const DeviceInfo& info = device_->info();
  if (!info.denormals) {
    throw Declined("training needs subnormal numbers, which the device flushes to zero");
  }
  // The variants for integers include NVIDIA's.
  const Variant variant = FindVariant(variant_.empty() ? VariantsFor(info, {})[0] : variant_);
  Kernels kernels = {nullptr, variant.lanes, info.HasExtension("cl_khr_fp64"), variant.resident};
  if (kernels.spread && variant_.empty()) {
    try {
      return Tested(*device_, kernels, kind, /*replaceable=*/true);
    } catch (const CompileError& error) {
      Log(LogLevel::kInfo, error.what());
      kernels.spread = false;
    }
  }
  return Tested(*device_, kernels, kind, /*replaceable=*/false);
}

Kernels Runner::Prepare(ModelKind kind) {
  const std::lock_guard lock(mutex_);
  const std::string name = kind.Name();
  if (refusals_.count(name) != 0) {
    std::rethrow_exception(refusals_[name]);
  }
  if (built_.count(name) == 0) {
    try {
      built_.emplace(name, Build(kind));
    } catch (const CompileError&) {
      refusals_[name] = std::current_exception();
      throw;
    }
  }
  return built_[name];
}

std::unique_ptr<Machine> Runner::Open(const ModelPtr& model) {
  const Kernels kernels = Prepare(ModelKind::Of(*model));
  const std::lock_guard lock(mutex_);
  arenas_.remove_if([](const ArenaPtr& arena) { return arena.use_count() == 1 && !*arena; });
  return std::make_unique<DeviceMachine>(
      [device = device_](Work work) { device->Execute(std::move(work)); },
      arenas_.emplace_back(std::make_shared<ArenaPtr::element_type>()), kernels, model,
      device_->training_bytes());
}

}  // namespace tessocl::training
