// SPDX-License-Identifier: Apache-2.0

#include "runtime/device.h"

#include <algorithm>

#include "common/settings.h"
#include "runtime/crash_guard.h"
#include "runtime/opencl.h"
#include "runtime/watch.h"

namespace tessocl {
namespace {

// With three lanes, one's copies overlap the others' kernels. A small device is better off with
// one lane that has all the memory.
constexpr size_t kMaxLanes = 3;
constexpr size_t kMinLaneBytes = size_t{128} << 20;

// One launch fills a CPU, and PoCL 3.1 can fail an assertion when two queues run one kernel.
size_t LaneCount(const DeviceInfo& info, size_t memory_bytes) {
  return info.cpu ? 1 : std::clamp<size_t>(memory_bytes / kMinLaneBytes, 1, kMaxLanes);
}

}  // namespace

Device::Device(DeviceInfo info, Cache cache, size_t memory_bytes)
    : info_(std::move(info)),
      cache_(std::move(cache)),
      memory_bytes_(static_cast<size_t>(std::min<uint64_t>(memory_bytes, info_.global_bytes / 2))),
      lane_count_(LaneCount(info_, memory_bytes_)) {}

Device::~Device() = default;

std::shared_ptr<Device> Device::Open(const DeviceInfo& info, const Cache& cache,
                                     size_t memory_bytes) {
  std::shared_ptr<Device> device(new Device(info, cache, memory_bytes));
  RunWatched(GetSettings().timeout_seconds * kBuildPatience, [device] {
    const DeviceInfo& own = device->info_;
    RunGuarded(device->cache_, own.Identity(), "opening " + own.name, [&] {
      CallingOpenCl([&] {
        device->context_ =
            std::make_unique<cl::Context>(cl::Device(static_cast<cl_device_id>(own.id)));
        try {
          device->idle_lanes_.push_back(device->NewLane());
        } catch (...) {
          // Here, where the call is watched.
          device->context_.reset();
          throw;
        }
      });
    });
  });
  return device;
}

bool Device::given_up() const {
  const std::lock_guard lock(mutex_);
  return failures_ >= kMaxFailures;
}

void Device::Acquire() {
  std::unique_lock lock(mutex_);
  released_.wait(lock, [&] { return busy_lanes_ < lane_count_ || failures_ >= kMaxFailures; });
  if (failures_ >= kMaxFailures) {
    throw Declined("the device was given up after it failed");
  }
  ++busy_lanes_;
}

void Device::Release(int failures) {
  const std::lock_guard lock(mutex_);
  --busy_lanes_;
  failures_ += failures;
  good_calls_ = failures == 0 ? std::min(good_calls_ + 1, kCallsToRecover) : 0;
  if (good_calls_ == kCallsToRecover && failures_ < kMaxFailures) {
    failures_ = 0;
  }
  released_.notify_all();
}

std::unique_ptr<Lane> Device::NewLane() const {
  return std::make_unique<Lane>(*context_, info_,
                                (memory_bytes_ - constant_bytes() - kept_bytes()) / lane_count_);
}

void Device::WorkInLane(const std::function<void(Lane&)>& work) {
  std::unique_ptr<Lane> lane;
  if (const std::lock_guard lock(mutex_); !idle_lanes_.empty()) {
    lane = std::move(idle_lanes_.back());
    idle_lanes_.pop_back();
  }
  std::exception_ptr declined;
  try {
    if (!lane) {
      lane = NewLane();
    }
    try {
      work(*lane);
    } catch (const Declined&) {
      declined = std::current_exception();
    }
    lane->Finish();
  } catch (...) {
    // This lane's state is unknown. The idle ones go too: the device may be short of memory, or
    // about to be given up.
    std::vector<std::unique_ptr<Lane>> idle;
    const std::lock_guard lock(mutex_);
    idle.swap(idle_lanes_);
    throw;
  }
  const std::lock_guard lock(mutex_);
  idle_lanes_.push_back(std::move(lane));
  if (declined) {
    std::rethrow_exception(declined);
  }
}

void Device::Execute(std::function<void(Lane&)> work, double patience) {
  Acquire();
  try {
    RunWatched(GetSettings().timeout_seconds * patience,
               [self = shared_from_this(), work = std::move(work)] {
                 CallingOpenCl([&] { self->WorkInLane(work); });
               });
  } catch (const Declined&) {
    Release(0);
    throw;
  } catch (const CompileError&) {
    // The caller remembers it, and another variant may serve.
    Release(0);
    throw;
  } catch (const Stuck&) {
    Release(kMaxFailures);
    throw;
  } catch (const Crashes&) {
    Release(kMaxFailures);
    throw;
  } catch (...) {
    Release(1);
    throw;
  }
  Release(0);
}

ProgramPtr Device::Build(const ProgramSource& source) const {
  return std::make_shared<Program>(*context_, info_, source, cache_);
}

}  // namespace tessocl
