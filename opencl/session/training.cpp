// SPDX-License-Identifier: Apache-2.0
//
// The session's part in training.

#include <utility>

#include "image/job.h"
#include "native/learner.h"
#include "session/session.h"

namespace tessocl {
namespace {

constexpr const char* kTraining = training::kStageName;

}  // namespace

std::unique_ptr<training::Machine> Session::OpenTrainingDevice(const ModelPtr& model) {
  std::unique_ptr<training::Machine> machine;
  if (const char* const reason =
          settings_.server.empty() ? WhyClosed() : "a server does not train") {
    fallback_.Decline(kTraining, reason);
    return machine;
  }
  const ModelKind kind = ModelKind::Of(*model);
  std::unique_lock lock(mutex_);
  Task& preparation = trainings_[kind.Name()];
  Prepare(preparation, Kernels::kTraining, kTraining,
          [this, kind] { backend_->Training().Prepare(kind); });
  const Task task = preparation;
  lock.unlock();
  if (!Ready(kTraining, task, false)) {
    return machine;
  }
  if (named_ || policy_.DeviceTrainsFaster()) {
    Attempt(kTraining, [&] { machine = backend_->Training().Open(model); });
  } else {
    fallback_.Decline(kTraining, "that has proved faster");
  }
  return machine;
}

std::unique_ptr<TessOclTrainer> Session::OpenTrainer(const TessOclNetwork& network,
                                                     std::vector<TessOclLayerState> layers,
                                                     size_t first_learner) {
  std::unique_ptr<TessOclTrainer> handle;
  fallback_.Attempt(kTraining, [&] {
    Require(network.integer == 0, "an integer model cannot be trained");
    const ModelPtr model = Copy(network);
    training::Machines machines;
    machines.device = OpenTrainingDevice(model);
    machines.attempt = [this](const std::function<void()>& call) {
      return Attempt(kTraining, call);
    };
    const char* instruction_set = nullptr;
    machines.host_is_fast = fallback_.Attempt(kTraining, [&] {
      const native::InstructionSet set = native::ChooseInstructionSet(settings_.native);
      machines.host = std::make_unique<native::Learner>(model, set);
      instruction_set = set.name;
    });
    if (!machines.host_is_fast) {
      if (!machines.device) {
        return;
      }
      machines.host = std::make_unique<training::Twin>(model);
    }
    handle = std::make_unique<TessOclTrainer>(
        TessOclTrainer{{{model, first_learner}, std::move(layers), std::move(machines)},
                       network.arithmetic.softmax,
                       instruction_set});
  });
  return handle;
}

bool Session::TrainForward(TessOclTrainer& handle, const TessOclFullLine& line) {
  const Model& model = handle.trainer.model();
  if (!fallback_.Attempt(kTraining, [&] { handle.trainer.Forward(line); })) {
    return false;
  }
  for (size_t step = 0; step < model.Steps(line.width); ++step) {
    handle.softmax(static_cast<int>(model.outputs()), line.outputs + step * model.outputs());
  }
  if (!handle.trainer.on_device() && handle.instruction_set != nullptr) {
    report_.SetNative(handle.instruction_set);
  }
  return true;
}

void Session::CountTraining(bool on_device, double work, double milliseconds) {
  report_.Add(kTraining, on_device ? Report::Totals{1, 0, milliseconds}
                                   : Report::Totals{0, 1, 0, milliseconds, work});
  policy_.CountTraining(on_device, work, milliseconds);
}

}  // namespace tessocl
