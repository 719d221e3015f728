// SPDX-License-Identifier: Apache-2.0

#include "training/runner.h"

#include <optional>
#include <utility>

#include "network/samples.h"
#include "runtime/log.h"
#include "runtime/watch.h"
#include "training/samples.h"
#include "training/twin.h"

namespace tessocl::training {
namespace {

// An arena that takes a lane for each job. Before anything that it has computed goes to the host, a
// control runs behind that work.
class CheckedArena : public Arena {
 public:
  CheckedArena(std::shared_ptr<Device> device, Kernels kernels, ModelPtr model)
      : device_(std::move(device)),
        kernels_(std::move(kernels)),
        model_(std::move(model)),
        control_(ModelKind::Of(*model_)) {}
  CheckedArena(const CheckedArena&) = delete;
  CheckedArena& operator=(const CheckedArena&) = delete;
  ~CheckedArena() override {
    const Watch watch;
    busy_lane_.reset();
    arena_.reset();
    control_arena_.reset();
  }

  size_t room() const override { return arena_->most_floats(); }

  void Load(Bytes state) override {
    device_->Execute([&](Lane& lane) {
      arena_.emplace(lane, kernels_, model_, state, device_->training_bytes());
      control_arena_.emplace(lane, kernels_, control_.model, BytesOf(control_.job.input),
                             device_->training_bytes());
    });
  }

  // The caller prepares its next lines during the way back.
  std::vector<float> Run(const Job& job) override {
    std::vector<float> output;
    const size_t awaited = job.waves.size() - job.later_waves;
    device_->ExecuteIn(busy_lane_, job.later_waves != 0, [&](Lane& lane) {
      lane.SetPurpose(Purpose::kUrgent);  // Each line waits for the last.
      const Buffer steps = arena_->Upload(lane, job, SmallSlot(0));
      if (awaited != 0) {
        WithControl(lane, [&] { arena_->Launch(lane, job, steps, 0, awaited); });
        output = arena_->Read(lane, job.output_at, job.output_count);
      }
      arena_->Launch(lane, job, steps, awaited);
    });
    return output;
  }

  void Save(MutableBytes state) override {
    device_->ExecuteIn(busy_lane_, false, [&](Lane& lane) {
      WithControl(lane, [] {});
      arena_->Save(lane, state);
    });
  }

 private:
  void WithControl(Lane& lane, const std::function<void()>& launch) {
    if (lane.device().simulator) {
      return launch();  // A control would take it many seconds.
    }
    const Buffer steps = control_arena_->Upload(lane, control_.job, SmallSlot(2));
    launch();
    control_arena_->Launch(lane, control_.job, steps);
    control_arena_->ExpectState(lane, BytesOf(control_.expected));
  }

  const std::shared_ptr<Device> device_;
  const Kernels kernels_;
  const ModelPtr model_;
  const Control control_;
  std::optional<DeviceArena> arena_;
  std::optional<DeviceArena> control_arena_;
  std::unique_ptr<Lane> busy_lane_;
};

// For the self-test, which has a lane.
class ArenaInLane : public Arena {
 public:
  ArenaInLane(Lane& lane, DeviceArena arena) : lane_(lane), arena_(std::move(arena)) {}

  size_t room() const override { return arena_.most_floats(); }
  void Load(Bytes /*state*/) override {}
  std::vector<float> Run(const Job& job) override {
    arena_.Launch(lane_, job, arena_.Upload(lane_, job, SmallSlot(0)));
    return arena_.Read(lane_, job.output_at, job.output_count);
  }
  void Save(MutableBytes state) override { arena_.Save(lane_, state); }

 private:
  Lane& lane_;
  DeviceArena arena_;
};

bool KernelsAgree(Lane& lane, const Kernels& kernels, ModelKind kind, size_t most_bytes) {
  const ModelPtr model =
      SampleModel({false, 7, 5, 7, {-18}, 19, {kind.dot_order, false, kind.fused}, 3}, 1);
  const Plan plan(model, 0);
  const std::vector<int> widths =
      lane.device().simulator ? std::vector{3} : std::vector{58, 1000, 4, 301};
  Twin twin(model);
  const std::vector<uint32_t> expected = TrainOnSamples(plan, twin, widths);
  NoteProgress();
  ArenaInLane arena(
      lane, {lane, kernels, model, BytesOf(plan.Pack(SampleState(*model).layers())), most_bytes});
  return TrainOnSamples(plan, arena, widths) == expected;
}

Kernels Tested(Device& device, Kernels kernels, ModelKind kind) {
  const auto test = [&](Lane& lane, const ProgramPtr& program) {
    kernels.program = program;
    return WrongUnless(KernelsAgree(lane, kernels, kind, device.training_bytes()));
  };
  kernels.program = BuildAndVerify(device, SourceFor(device.info(), kernels, kind), test).program;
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
      return Tested(*device_, kernels, kind);
    } catch (const CompileError& error) {
      Log(LogLevel::kInfo, error.what());
      kernels.spread = false;
    }
  }
  return Tested(*device_, kernels, kind);
}

Kernels Runner::Prepare(ModelKind kind) {
  return built_.Get(kind.Name(), [&] { return Build(kind); });
}

std::unique_ptr<Arena> Runner::Open(const ModelPtr& model) {
  return std::make_unique<CheckedArena>(device_, Prepare(ModelKind::Of(*model)), model);
}

}  // namespace tessocl::training
