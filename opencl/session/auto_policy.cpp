// SPDX-License-Identifier: Apache-2.0

#include "session/auto_policy.h"

#include <algorithm>
#include <utility>

#include "runtime/log.h"
#include "stages/array_stage.h"

namespace tessocl {
namespace {

// As measured with NVIDIA's driver.
constexpr double kStartSeconds = 0.35;
// It compiles for 5 s, and may have to share the job's only core.
constexpr double kBuildSeconds = 10;
// To load cached kernels and copy a model.
constexpr double kLoadSeconds = 0.03;

// No profile is needed to know that copies and launches outweigh a smaller image.
constexpr double kMinImageSeconds = 0.5e-3;
// The host's own pace is believed after this long.
constexpr double kMinObservedSeconds = 0.05;
// A device's in training, whose first launches are short.
constexpr double kTrialSeconds = 1;

// NVIDIA's driver creates contexts one at a time, and a process that waits in that queue cannot
// even exit. Two at once keep the queue busy. The others go on on the host, unless they are long.
constexpr int kQueuePlaces = 2;
constexpr double kSecondsWorthQueueing = 30;

}  // namespace

AutoPolicy::AutoPolicy(Cache cache, std::function<double()> clock)
    : cache_(std::move(cache)), clock_(std::move(clock)), first_time_(clock_()) {}

AutoPolicy::Knowledge& AutoPolicy::Known() {
  if (!known_) {
    const EarlierRuns earlier_runs(cache_);
    known_ = {earlier_runs, Profile::Load(cache_), earlier_runs.FoundNothing(clock_()), {}};
  }
  return *known_;
}

const DeviceScores* AutoPolicy::Scores() {
  const std::optional<Profile>& profile = Known().profile;
  return profile ? profile->Fastest() : nullptr;
}

bool AutoPolicy::Warm(Kernels kernels) {
  const auto [entry, added] = Known().warm.emplace(kernels, false);
  if (added) {
    const std::string warm = Known().earlier_runs.WarmDevice(kernels);
    const std::string wanted = !opened_.empty()      ? opened_
                               : Scores() != nullptr ? Scores()->identity
                                                     : warm;
    entry->second = !warm.empty() && warm == wanted;
  }
  return entry->second;
}

double AutoPolicy::HostSeconds(double work) const {
  if (host_seconds_ >= kMinObservedSeconds && host_work_ > 0) {
    return work * host_seconds_ / host_work_;
  }
  const std::string stage = NetworkName(integer_);
  const bool measured = known_ && known_->profile;
  return (measured ? known_->profile->HostCost(stage) : DefaultHostCost(stage)).At(work) / 1000;
}

double AutoPolicy::SecondsLeft(const Announcement& announcement) const {
  return std::max(0.0,
                  HostSeconds(announcement.work) - std::max(0.0, clock_() - announcement.time));
}

void AutoPolicy::Announce(bool integer, double work) {
  const std::lock_guard lock(mutex_);
  integer_ = integer;
  const Announcement fresh{clock_(), work};
  if (work > 0 && SecondsLeft(fresh) >= SecondsLeft(announced_)) {
    announced_ = fresh;
  }
  // Lines of the present page do not count as the past, or its last line would start a driver.
  // Threads work side by side, so their sum may exceed the time that has passed.
  earlier_seconds_ = std::min(host_seconds_, fresh.time - first_time_);
}

void AutoPolicy::CountHostLine(double work, double milliseconds) {
  const std::lock_guard lock(mutex_);
  if (work > 0 && milliseconds > 0) {
    host_work_ += work;
    host_seconds_ += milliseconds / 1000;
  }
}

void AutoPolicy::CountHostImage(const std::string& stage, double bytes) {
  const std::lock_guard lock(mutex_);
  image_seconds_ += DefaultHostCost(stage).At(bytes) / 1000;
}

void AutoPolicy::CountTraining(bool on_device, double work, double milliseconds) {
  const std::lock_guard lock(mutex_);
  Throughput& throughput = on_device ? device_training_ : host_training_;
  throughput.work += work;
  throughput.seconds += milliseconds / 1000;
}

bool AutoPolicy::DeviceTrainsFaster() {
  const std::lock_guard lock(mutex_);
  return device_training_.seconds < kTrialSeconds ||
         device_training_.seconds * host_training_.work <=
             host_training_.seconds * device_training_.work;
}

double AutoPolicy::Demand(Kernels kernels) const {
  if (kernels == Kernels::kTraining) {
    return host_training_.seconds;
  }
  if (kernels != Kernels::kImages) {
    return earlier_seconds_ + SecondsLeft(announced_);
  }
  // With the driver running, the build only has to end before the job does.
  return image_seconds_ + (started_ ? SecondsLeft(announced_) : 0);
}

double AutoPolicy::Saving(Kernels kernels) {
  const std::optional<Profile>& profile = Known().profile;
  if (!profile) {
    return Demand(kernels);
  }
  if (Scores() == nullptr) {
    return 0;
  }
  if (kernels == Kernels::kImages || kernels == Kernels::kTraining) {
    return Demand(kernels);
  }
  const std::string stage = NetworkName(kernels == Kernels::kIntegerNetwork);
  const double size = PageSize(stage);
  const double saved = profile->Saving(*Scores(), stage, size);
  return saved > 0 ? Demand(kernels) * saved / profile->HostCost(stage).At(size) : 0;
}

double AutoPolicy::StartSeconds() {
  if (started_) {
    return kLoadSeconds;
  }
  const DeviceScores* const scores = Scores();
  if (scores == nullptr) {
    return kStartSeconds;
  }
  return std::max(kStartSeconds, scores->start_ms / 1000);
}

bool AutoPolicy::PrefersDevice(const std::string& stage, double size) {
  const std::lock_guard lock(mutex_);
  if (DefaultHostCost(stage).At(size) / 1000 < kMinImageSeconds) {
    return false;
  }
  const std::optional<Profile>& profile = Known().profile;
  // A profile times only the image stages.
  return !profile || FindArrayStage(stage) != nullptr ||
         (Scores() != nullptr && profile->Saving(*Scores(), stage, size) > 0);
}

bool AutoPolicy::Worthwhile(Kernels kernels) {
  const std::lock_guard lock(mutex_);
  // A short job does not even read the cache.
  if (Demand(kernels) < kLoadSeconds || Known().found_nothing) {
    return false;
  }
  const double saving = Saving(kernels);
  if (saving <= StartSeconds()) {
    return false;
  }
  if (Warm(kernels) || saving > StartSeconds() + kBuildSeconds) {
    return true;
  }
  if (!std::exchange(advised_profile_, true)) {
    Log(LogLevel::kInfo, "no compiled kernels are cached; 'tesseract-opencl profile' builds them");
  }
  return false;
}

bool AutoPolicy::JoinStartQueue(Kernels kernels) {
  const std::lock_guard lock(mutex_);
  started_ = Demand(kernels) >= kSecondsWorthQueueing;
  for (int place = 0; place < kQueuePlaces && !started_; ++place) {
    const std::filesystem::path path = cache_.Reserve("starting", std::to_string(place));
    queue_place_ = os::TryLock(path);
    std::error_code ignored;
    // Without a cache to hold the lock, there is no queue to join.
    started_ = queue_place_ || !std::filesystem::exists(path, ignored);
  }
  return started_;
}

void AutoPolicy::LeaveStartQueue() {
  const std::lock_guard lock(mutex_);
  queue_place_.reset();
}

DeviceChoice AutoPolicy::Choose(const std::vector<DeviceInfo>& devices) {
  const std::lock_guard lock(mutex_);
  started_ = true;
  std::optional<Profile>& profile = Known().profile;
  if (profile && !Describes(*profile, devices)) {
    Log(LogLevel::kInfo, "the profile is ignored: the devices or their drivers have changed");
    profile.reset();
    Profile::Remove(cache_);
  }
  DeviceChoice choice = ChooseDevice("auto", devices, profile ? &*profile : nullptr);
  if (choice.device == nullptr) {
    Known().earlier_runs.SetFoundNothing(clock_());
  }
  return choice;
}

bool AutoPolicy::WouldChoose(const std::vector<DeviceInfo>& devices,
                             const DeviceInfo& device) const {
  const std::optional<Profile> profile = LoadProfileFor(cache_, devices);
  const DeviceInfo* const best =
      ChooseDevice("auto", devices, profile ? &*profile : nullptr).device;
  return best != nullptr && best->Identity() == device.Identity();
}

void AutoPolicy::NoteOpened(const DeviceInfo& device) {
  const std::lock_guard lock(mutex_);
  opened_ = device.Identity();
  if (std::exchange(Known().found_nothing, false)) {
    Known().earlier_runs.ForgetFoundNothing();
  }
  // Else every short job after a new driver would begin a build that it cannot finish.
  for (auto& [kernels, warm] : Known().warm) {
    if (warm && Known().earlier_runs.WarmDevice(kernels) != opened_) {
      Known().earlier_runs.SetWarmDevice(kernels, "");
      warm = false;
    }
  }
}

void AutoPolicy::NotePrepared(Kernels kernels) {
  const std::lock_guard lock(mutex_);
  // A named device's kernels say nothing about the one that `auto` takes.
  if (!opened_.empty()) {
    Known().earlier_runs.SetWarmDevice(kernels, opened_);
    Known().warm[kernels] = true;
  }
}

}  // namespace tessocl
