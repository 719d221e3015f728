// SPDX-License-Identifier: Apache-2.0

#include "session/device_access.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "image/stages.h"
#include "runtime/log.h"

namespace tessocl {
namespace {

constexpr const char* kDevice = "device";
constexpr const char* kGivenUp = "the device was given up after it failed";
// A driver with its compiler at work. One that the user names is tried with half of that.
constexpr uint64_t kDriverBytes = uint64_t{512} << 20;
constexpr int kDriverDescriptors = 64;
// A batch of lines, and the threads of our own steps.
constexpr uint64_t kBatchBytes = uint64_t{64} << 20;
constexpr int kOwnThreads = 16;

// Runs `step` on a thread of its own, once `after`, which may be empty, has succeeded.
std::shared_future<bool> InBackground(std::shared_future<bool> after, std::function<bool()> step) {
  const auto result = std::make_shared<std::promise<bool>>();
  std::shared_future<bool> task = result->get_future();
  os::StartThread([result, after = std::move(after), step = std::move(step)] {
    result->set_value((!after.valid() || after.get()) && step());
  });
  return task;
}

bool IsPending(const std::shared_future<bool>& task) {
  return task.valid() && task.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

}  // namespace

DeviceAccess::DeviceAccess(const Settings& settings, const Platform& platform, Report& report,
                           Fallback& fallback, AutoPolicy& policy)
    : settings_(settings),
      platform_(platform),
      report_(report),
      fallback_(fallback),
      policy_(policy),
      named_(ModeOf(settings.device) == DeviceMode::kNamed || !settings.server.empty()) {
  if (ModeOf(settings.device) == DeviceMode::kOff) {
    closed_ = "TESSERACT_OPENCL_DEVICE turns devices off";
  }
}

void DeviceAccess::Close(const char* reason) {
  const char* open = nullptr;
  closed_.compare_exchange_strong(open, reason);
  policy_.LeaveStartQueue();
  platform_.end_server();
}

bool DeviceAccess::IsClosed(const char* stage) {
  const char* const reason = closed_;
  return reason != nullptr && !fallback_.Decline(stage, reason);
}

bool DeviceAccess::Attempt(const char* stage, const std::function<void()>& work) {
  bool wrong = false;
  const bool done = fallback_.Attempt(stage, [&] {
    try {
      work();
    } catch (const WrongResult&) {
      wrong = true;
      throw;
    }
  });
  if (wrong || backend_->given_up()) {
    Close(kGivenUp);
  }
  return done;
}

void DeviceAccess::UnlessItCrashes(const std::string& step, const std::function<void()>& run) {
  if (!settings_.server.empty()) {
    return run();
  }
  EarlierRuns(platform_.cache).UnlessItCrashes(device_.Identity() + step, run, [this] {
    return closed_ != nullptr;
  });
}

bool DeviceAccess::ChooseDevice() {
  std::vector<DeviceInfo> devices;
  UnlessItCrashes("listing", [&] { devices = platform_.list_devices(); });
  DeviceChoice choice =
      named_ ? tessocl::ChooseDevice(settings_.device, devices, nullptr) : DeviceChoice();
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
  reason_ = choice.reason;
  device_is_autos_ = !named_ || policy_.WouldChoose(devices, device_);
  return true;
}

bool DeviceAccess::Open() {
  UnlessItCrashes("opening", [&] {
    backend_ = settings_.server.empty() ? platform_.open_device(device_)
                                        : platform_.connect(settings_.server);
  });
  if (backend_->name().empty()) {
    return fallback_.Decline(kDevice, "the server has none");
  }
  report_.SetDevice(backend_->name());
  Log(LogLevel::kInfo, "using " + backend_->name() + ": " + reason_);
  if (device_is_autos_) {
    policy_.NoteOpened(device_);
  }
  policy_.LeaveStartQueue();
  return true;
}

// A private server has this process's limits, and shares its container.
void DeviceAccess::ClaimResources() {
  // Merely listing a CPU driver starts a thread for each of the machine's cores.
  const auto cores = static_cast<int32_t>(std::thread::hardware_concurrency());
  const TessOclNeeds driver = {kDriverBytes / (named_ ? 2 : 1), kOwnThreads + cores,
                               kDriverDescriptors};
  if (const char* const lack = platform_.claim(
          settings_.server.empty() ? driver : TessOclNeeds{kBatchBytes, kOwnThreads, 0})) {
    Close(lack);
    if (named_) {
      throw Failure(lack);
    }
    throw Declined(lack);
  }
}

bool DeviceAccess::Start(Kernels kernels) {
  const auto step = [this](bool (DeviceAccess::*part)()) {
    return [this, part] {
      bool succeeded = false;
      fallback_.Attempt(settings_.server.empty() ? kDevice : "server",
                        [&] { succeeded = (this->*part)(); });
      if (!succeeded) {
        Close("there is no device to use");
      }
      return succeeded;
    };
  };
  if (!choice_.valid() && !opening_.valid()) {
    if (closed_ != nullptr || (!named_ && !policy_.JoinStartQueue(kernels))) {
      return false;
    }
    ClaimResources();
    if (settings_.server.empty()) {
      choice_ = InBackground({}, step(&DeviceAccess::ChooseDevice));
    }
  }
  if (!opening_.valid()) {
    opening_ = InBackground(choice_, step(&DeviceAccess::Open));
  }
  return true;
}

bool DeviceAccess::Wanted(Kernels kernels) {
  return closed_ == nullptr &&
         (named_ || begun_.count(kernels) != 0 || policy_.Worthwhile(kernels));
}

bool DeviceAccess::Want(Kernels kernels) {
  const std::lock_guard lock(mutex_);
  const bool wanted = Wanted(kernels);
  if (wanted) {
    Start(kernels);
  }
  return wanted;
}

DeviceAccess::Task DeviceAccess::Begin(const Work& work) {
  const std::lock_guard lock(mutex_);
  Task& task = preparations_[work.stage + (work.model ? work.model->identity() : "")];
  if (!task.valid() && Wanted(work.kernels) && Start(work.kernels)) {
    begun_.insert(work.kernels);
    task = InBackground(opening_, [this, work] {
      return Attempt(work.stage, [&] {
        UnlessItCrashes("kernels " + std::to_string(static_cast<int>(work.kernels)),
                        [&] { backend_->Prepare(work.stage, work.model); });
        policy_.NotePrepared(work.kernels);
        images_built_ = images_built_ || FindImageStage(work.stage) != nullptr;
      });
    });
  }
  return task;
}

void DeviceAccess::Prepare(const Work& work) {
  fallback_.Attempt(work.stage, [&] { Begin(work); });
}

bool DeviceAccess::Ready(const Work& work, bool has_deadline) {
  Task task;
  if (IsClosed(work.stage) || !fallback_.Attempt(work.stage, [&] { task = Begin(work); })) {
    return false;
  }
  if (!task.valid()) {
    return fallback_.Decline(work.stage, kNotWorthwhile);
  }
  std::unique_lock lock(mutex_);
  const Task choice = choice_;
  // Even work that is ready might have to wait for a lane in which another step compiles.
  if (has_deadline && std::any_of(preparations_.begin(), preparations_.end(),
                                  [](const auto& entry) { return IsPending(entry.second); })) {
    return fallback_.Decline(work.stage, "the device is still starting, and there is a deadline");
  }
  lock.unlock();
  if (named_ && choice.valid()) {
    choice.wait();  // A setting that names nothing turns into `auto` here.
  }
  // All image stages are in one program, so those after the first need no time.
  const bool quick = images_built_ && FindImageStage(work.stage) != nullptr;
  if (!named_ && !quick && IsPending(task)) {
    return fallback_.Decline(work.stage, "the device is still starting");
  }
  return task.get();
}

}  // namespace tessocl
