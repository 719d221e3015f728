// SPDX-License-Identifier: Apache-2.0

#include "session/session.h"

#include <algorithm>
#include <random>
#include <thread>
#include <utility>

#include "image/known_answers.h"
#include "image/stages.h"
#include "network/host_habits.h"
#include "runtime/crash_guard.h"
#include "runtime/errors.h"
#include "runtime/log.h"
#include "runtime/stopwatch.h"
#include "runtime/watch.h"

namespace tessocl {
namespace {

constexpr const char* kNetwork = kIntegerNetwork.name;
constexpr const char* kNative = "the native back end";
constexpr const char* kDevice = "device";
constexpr const char* kNotWorthwhile = "no device is expected to repay its start in this job";

// A driver with its compiler at work. One that the user names is tried with half of that.
constexpr uint64_t kDriverBytes = uint64_t{512} << 20;
constexpr int kDriverDescriptors = 64;
// A batch of lines, and the threads of our own steps.
constexpr uint64_t kBatchBytes = uint64_t{64} << 20;
constexpr int kOwnThreads = 16;

thread_local bool hurried = false;

void ApplySoftmax(const TessOclModel& handle, const TessOclFullLine* lines, size_t count) {
  const size_t outputs = handle.model->outputs();
  for (size_t i = 0; i < count && handle.model->habits().host_softmax; ++i) {
    for (size_t step = 0; lines[i].done != 0 && step < handle.model->Steps(lines[i].width);
         ++step) {
      handle.softmax(static_cast<int>(outputs), lines[i].outputs + step * outputs);
    }
  }
}

// A server tells its clients' pages apart by it. A forked child goes on with other images under the
// same numbers, so it needs another.
uint64_t IdentityOf(TessOclPage& page) {
  if (page.process != os::ProcessId()) {
    std::random_device random;
    page = {uint64_t{random()} << 32 | random() | 1, os::ProcessId()};
  }
  return page.identity;
}

}  // namespace

Session::Session(Settings settings, Platform platform, const char* barred)
    : settings_(std::move(settings)),
      platform_(std::move(platform)),
      fallback_(report_, settings_.strict, [this] { Finish(); }),
      policy_(platform_.cache, platform_.clock),
      named_(ModeOf(settings_.device) == DeviceMode::kNamed || !settings_.server.empty()) {
  for (const Stage* const stage : AllStages()) {
    if (stage->usual) {
      report_.Add(stage->name, {});
    }
  }
  if (ModeOf(settings_.device) == DeviceMode::kOff) {
    closed_ = "TESSERACT_OPENCL_DEVICE turns devices off";
  } else if (settings_.server.empty()) {
    closed_ = barred;
  }
}

const char* Session::WhyClosed() {
  if (const char* const reason = closed_) {
    return reason;
  }
  const std::lock_guard lock(mutex_);
  const State state = opening_ ? background_.Poll(opening_) : State::kPending;
  if (state == State::kFailed) {
    closed_ = "there is no device to use";
  } else if (state == State::kSucceeded && backend_->given_up()) {
    closed_ = "the device was given up after it failed";
  }
  return closed_;
}

bool Session::ChooseOwnDevice() {
  const std::vector<DeviceInfo> devices = platform_.list_devices();
  DeviceChoice choice = named_ ? ChooseDevice(settings_.device, devices, nullptr) : DeviceChoice();
  if (choice.outcome == DeviceChoice::Outcome::kMeaningless && !settings_.strict) {
    Warn(choice.reason + "; going on with auto");
    named_ = false;
  }
  if (!named_) {
    choice = policy_.Choose(devices);
  }
  if (choice.outcome == DeviceChoice::Outcome::kNone) {
    return fallback_.Decline(kDevice, choice.reason.c_str());
  }
  if (choice.device == nullptr) {
    throw Failure(choice.reason);
  }
  device_ = *choice.device;
  device_reason_ = choice.reason;
  device_is_autos_ = !named_ || policy_.WouldChoose(devices, device_);
  return true;
}

void Session::OpenOwnDevice() {
  Adopt(platform_.open_device(device_), device_reason_);
  if (device_is_autos_) {
    policy_.NoteOpened(device_);
  }
}

void Session::Adopt(std::shared_ptr<Backend> backend, const std::string& reason) {
  backend_ = std::move(backend);
  report_.SetDevice(backend_->name());
  Log(LogLevel::kInfo, "using " + backend_->name() + ": " + reason);
}

void Session::ClaimResources() {
  // Merely listing a CPU driver starts a thread for each of the machine's cores.
  const auto cores = static_cast<int32_t>(std::thread::hardware_concurrency());
  const TessOclNeeds driver = {kDriverBytes / (named_ ? 2 : 1), kOwnThreads + cores,
                               kDriverDescriptors};
  if (const char* const lack = platform_.claim(
          settings_.server.empty() ? driver : TessOclNeeds{kBatchBytes, kOwnThreads, 0})) {
    closed_ = lack;
    policy_.EndTurn();
    if (named_) {
      throw Failure(lack);
    }
    throw Declined(lack);
  }
}

bool Session::StartBackend(Kernels kernels) {
  if (opening_) {
    return true;
  }
  if (!settings_.server.empty()) {
    ClaimResources();
    opening_ = background_.Start(nullptr, [this] {
      return fallback_.Attempt("server", [&] {
        Adopt(platform_.connect(settings_.server), "it is the server's device");
      });
    });
    return true;
  }
  if (!choice_) {
    if (!named_ && !policy_.TakeTurn(kernels)) {
      return false;
    }
    ClaimResources();
    driver_loaded_ = true;
    choice_ = background_.Start(nullptr, [this] {
      bool chosen = false;
      fallback_.Attempt(kDevice, [&] { chosen = ChooseOwnDevice(); });
      if (!chosen) {
        policy_.EndTurn();
      }
      return chosen;
    });
  }
  opening_ = background_.Start(choice_, [this] {
    const bool opened = fallback_.Attempt(kDevice, [&] { OpenOwnDevice(); });
    policy_.EndTurn();
    return opened;
  });
  return true;
}

bool Session::Wanted(Kernels kernels) {
  return named_ || begun_.count(kernels) != 0 || policy_.Worthwhile(kernels);
}

void Session::Prepare(Task& task, Kernels kernels, const char* what, std::function<void()> step) {
  if (task || !Wanted(kernels) || !StartBackend(kernels)) {
    return;
  }
  begun_.insert(kernels);
  task = background_.Start(opening_, [this, kernels, what, step = std::move(step)] {
    return fallback_.Attempt(what, [&] {
      step();
      policy_.NotePrepared(kernels);
    });
  });
}

bool Session::Attempt(const char* what, const std::function<void()>& call) {
  return background_.Call([&] { return fallback_.Attempt(what, call); });
}

bool Session::Ready(const char* what, const Task& task, bool quick) {
  if (!task) {
    return fallback_.Decline(what, kNotWorthwhile);
  }
  // Even work that is ready might have to wait for a lane in which another step compiles.
  if (hurried && background_.HasPendingTasks()) {
    return fallback_.Decline(what, "the device is still starting, and there is a deadline");
  }
  if (named_ && choice_) {
    // A setting that names nothing turns into `auto` here.
    background_.Wait(choice_);
  }
  const State state = named_ || quick ? background_.Wait(task) : background_.Poll(task);
  if (state == State::kPending) {
    return fallback_.Decline(what, "the device is still starting");
  }
  return state == State::kSucceeded;
}

Session::Task Session::PrepareImageStage(const ImageStage& stage) {
  Prepare(image_stages_[&stage], Kernels::kImages, stage.name, [this, &stage] {
    backend_->PrepareImageStage(stage);
    images_built_ = true;
  });
  return image_stages_[&stage];
}

bool Session::ImageReady(const ImageJob& job) {
  const char* const stage = job.stage->name;
  if (const char* const reason = WhyClosed()) {
    return fallback_.Decline(stage, reason);
  }
  const auto bytes = static_cast<double>(CheckJob(job).source);
  if (!named_ && !policy_.PrefersDevice(stage, bytes)) {
    return fallback_.Decline(stage, "that is faster for such an image");
  }
  std::unique_lock lock(mutex_);
  const Task task = PrepareImageStage(*job.stage);
  lock.unlock();
  // All stages are in one program, so those after the first need no time.
  if (Ready(stage, task, images_built_)) {
    FollowLeptonica(job);
    return true;
  }
  policy_.CountHostImage(stage, bytes);
  return false;
}

bool Session::AcceptsImage(const ImageJob& job) {
  const char* const stage = job.stage->name;
  bool ready = false;
  fallback_.Attempt(stage, [&] { ready = ImageReady(job); });
  if (!ready) {
    report_.Add(stage, {0, 1});
  }
  return ready;
}

int Session::RunImage(ImageCall call, TessOclPage* page) {
  if (!AcceptsImage(call.job)) {
    return TESSOCL_LEFT;
  }
  const char* const stage = call.job.stage->name;
  const Stopwatch stopwatch;
  int outcome = TESSOCL_LEFT;
  Attempt(stage, [&] {
    const ResultBytes sizes = CheckJob(call.job).results;
    for (size_t i = 0; i < kMostResults; ++i) {
      if (call.rooms[i] && sizes[i] != kOpenLength) {
        Require(sizes[i] != 0, "a result is unknown here");
        call.results[i] = std::exchange(call.rooms[i], nullptr)(sizes[i]);
      }
    }
    call.job = FollowLeptonica(call.job);
    call.page = page != nullptr ? IdentityOf(*page) : 0;
    try {
      backend_->RunImage(call);
      outcome = TESSOCL_DONE;
    } catch (const SourceLost&) {
      outcome = TESSOCL_SOURCE_LOST;
    }
  });
  report_.Add(stage, {outcome == TESSOCL_DONE, outcome == TESSOCL_LEFT, stopwatch.Milliseconds()});
  return outcome;
}

void Session::ClosePage(const TessOclPage& page) {
  if (page.process == os::ProcessId() && WhyClosed() == nullptr) {
    Attempt(kDevice, [&] { backend_->ForgetPage(page.identity); });
  }
}

bool Session::WantsNetwork(bool integer, double work) {
  report_.NoteModel(integer);
  if (const char* const reason = WhyClosed()) {
    return fallback_.Decline(kNetwork, reason);
  }
  const Kernels kernels = NetworkKernels(integer);
  bool wanted = false;
  fallback_.Attempt(kNetwork, [&] {
    policy_.Announce(integer, work);
    const std::lock_guard lock(mutex_);
    if (named_) {
      // It loads while the caller decodes its first page.
      PrepareImageStage(**std::find_if(ImageStages().begin(), ImageStages().end(),
                                       [](const Stage* stage) { return stage->usual; }));
    }
    wanted = Wanted(kernels);
    if (wanted) {
      StartBackend(kernels);
    }
  });
  if (!wanted && work > 0) {
    fallback_.Decline(kNetwork, kNotWorthwhile);
  }
  return wanted;
}

Session::Task Session::PrepareModel(const ModelPtr& model) {
  SharedModel& shared = models_[model->identity()];
  if (shared.model.expired()) {
    shared = {model, nullptr};
  }
  Prepare(shared.preparation, NetworkKernels(model->integer()), kNetwork,
          [this, model] { backend_->PrepareModel(model); });
  return shared.preparation;
}

ModelPtr Session::Share(ModelPtr model) {
  const std::lock_guard lock(mutex_);
  for (auto entry = models_.begin(); entry != models_.end();) {
    entry = entry->second.model.expired() ? models_.erase(entry) : std::next(entry);
  }
  if (ModelPtr open = models_[model->identity()].model.lock()) {
    model = std::move(open);
  }
  if (closed_ == nullptr) {
    PrepareModel(model);
  }
  return model;
}

ModelPtr Session::Copy(const TessOclNetwork& network) {
  const HostHabits habits = ProbeHost(network);
  report_.NoteFused(habits.fused);
  return Model::FromNetwork(network, habits);
}

std::unique_ptr<TessOclModel> Session::OpenModel(const TessOclNetwork& network) {
  std::unique_ptr<TessOclModel> handle;
  if (const char* const reason = WhyClosed()) {
    fallback_.Decline(kNetwork, reason);
    return handle;
  }
  fallback_.Attempt(kNetwork, [&] {
    handle = std::make_unique<TessOclModel>(
        TessOclModel{Share(Copy(network)), network.arithmetic.softmax});
  });
  return handle;
}

// Each thread that reads pages has a recognizer of its own, but they need only one set of weights.
std::shared_ptr<const native::Network> Session::ShareNative(ModelPtr model,
                                                            const native::InstructionSet& set) {
  const std::lock_guard lock(natives_mutex_);
  natives_.erase(std::remove_if(natives_.begin(), natives_.end(),
                                [](const auto& entry) { return entry.expired(); }),
                 natives_.end());
  for (const auto& entry : natives_) {
    if (auto open = entry.lock(); open && open->model()->identity() == model->identity()) {
      return open;
    }
  }
  auto fresh = std::make_shared<const native::Network>(std::move(model), set);
  natives_.push_back(fresh);
  return fresh;
}

std::unique_ptr<TessOclModel> Session::OpenNative(const TessOclNetwork& network) {
  std::unique_ptr<TessOclModel> handle;
  fallback_.Attempt(kNative, [&] {
    const native::InstructionSet set = native::ChooseInstructionSet(settings_.native);
    const auto shared = ShareNative(Copy(network), set);
    handle = std::make_unique<TessOclModel>(
        TessOclModel{shared->model(), network.arithmetic.softmax, shared});
  });
  return handle;
}

bool Session::ModelReady(const TessOclModel& handle) {
  if (const char* const reason = WhyClosed()) {
    return fallback_.Decline(kNetwork, reason);
  }
  bool ready = false;
  fallback_.Attempt(kNetwork, [&] {
    std::unique_lock lock(mutex_);
    const Task task = PrepareModel(handle.model);
    lock.unlock();
    ready = Ready(kNetwork, task, false);
  });
  return ready;
}

void Session::RunLines(const TessOclModel& handle, TessOclFullLine* lines, size_t count) {
  if (handle.native) {
    fallback_.Attempt(kNative, [&] { handle.native->Run(lines, count); });
    ApplySoftmax(handle, lines, count);
    if (std::any_of(lines, lines + count,
                    [](const TessOclFullLine& line) { return line.done != 0; })) {
      report_.SetNative(handle.native->instruction_set());
    }
    return;
  }
  if (!ModelReady(handle)) {
    return;
  }
  const Stopwatch stopwatch;
  Attempt(kNetwork, [&] { backend_->RunLines(handle.model, lines, count); });
  ApplySoftmax(handle, lines, count);
  report_.Add(kNetwork, {0, 0, stopwatch.Milliseconds()});
}

void Session::CountLine(bool on_device, double work, double host_milliseconds) {
  if (on_device) {
    report_.Add(kNetwork, {1, 0});
    return;
  }
  report_.Add(kNetwork, {0, 1, 0, host_milliseconds, work});
  policy_.CountHostLine(work, host_milliseconds);
}

void Session::CountHostTime(const char* stage, double size, double milliseconds) {
  report_.Add(stage, {0, 0, 0, milliseconds, size});
}

void Session::SetHurry(bool hurry) {
  hurried = hurry;
}

void Session::Close() {
  closed_ = "the process is ending";
  background_.Stop();
}

void Session::Settle() {
  if (!finished_) {
    background_.Drain(settings_.timeout_seconds * kBuildPatience);
  }
}

void Session::Finish() {
  if (finished_.exchange(true)) {
    return;
  }
  Close();
  if (driver_loaded_) {
    ForgiveRunningSteps();
  }
  if (!settings_.report.empty() && !os::AppendToFile(settings_.report, report_.Json())) {
    Log(LogLevel::kError, "cannot append the report to " + settings_.report);
  }
}

}  // namespace tessocl
