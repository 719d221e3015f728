// SPDX-License-Identifier: Apache-2.0

#include "runtime/device.h"

#include <algorithm>

#include "oclkernels/embedded.h"
#include "runtime/drivers.h"
#include "runtime/opencl.h"
#include "runtime/watch.h"

namespace tessocl {
namespace {

// With several lanes, one's copies overlap the others' kernels. A small device is better off with
// one lane that has all the memory.
constexpr size_t kMaxLanes = 6;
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

Device::~Device() {
  const Watch watch;
  idle_lanes_.clear();
  checksums_.reset();
  context_.reset();
}

std::shared_ptr<Device> Device::Open(const DeviceInfo& info, const Cache& cache,
                                     size_t memory_bytes) {
  std::shared_ptr<Device> device(new Device(info, cache, memory_bytes));
  const Watch watch(kBuildPatience);
  CallingOpenCl([&] {
    device->context_ =
        std::make_unique<cl::Context>(cl::Device(static_cast<cl_device_id>(info.id)));
    device->checksums_ =
        device->Build(ProgramSource::Assemble(info, "checksum", {kernels::kChecksum}, ""));
    device->idle_lanes_.push_back(device->NewLane());
  });
  return device;
}

bool Device::given_up() const {
  const std::lock_guard lock(mutex_);
  return failures_ >= kMaxFailures;
}

void Device::Release(std::unique_ptr<Lane> lane, int failures) {
  const std::lock_guard lock(mutex_);
  if (failures > 0) {
    idle_lanes_.clear();  // The device may be short of memory, or about to be given up.
  } else if (lane && idle_lanes_.size() < lane_count_) {
    idle_lanes_.push_back(std::move(lane));
  }
  --busy_lanes_;
  failures_ += failures;
  good_calls_ = failures == 0 ? std::min(good_calls_ + 1, kCallsToRecover) : 0;
  if (good_calls_ == kCallsToRecover && failures_ < kMaxFailures) {
    failures_ = 0;
  }
  released_.notify_all();
}

std::unique_ptr<Lane> Device::NewLane() const {
  return std::make_unique<Lane>(*context_, info_, *checksums_,
                                (memory_bytes_ - constant_bytes() - kept_bytes()) / lane_count_);
}

void Device::GiveUp() {
  const std::lock_guard lock(mutex_);
  failures_ = kMaxFailures;
  released_.notify_all();
}

void Device::Execute(const std::function<void(Lane&)>& work, double patience) {
  std::unique_ptr<Lane> any;
  ExecuteIn(any, false, work, patience);
}

void Device::ExecuteIn(std::unique_ptr<Lane>& held, bool unawaited,
                       const std::function<void(Lane&)>& work, double patience) {
  std::unique_lock lock(mutex_);
  released_.wait(lock, [&] { return busy_lanes_ < lane_count_ || failures_ >= kMaxFailures; });
  Require(failures_ < kMaxFailures, "the device was given up after it failed");
  const Watch watch(patience);
  ++busy_lanes_;
  std::unique_ptr<Lane> lane = std::move(held);
  if (!lane && !idle_lanes_.empty()) {
    lane = std::move(idle_lanes_.back());
    idle_lanes_.pop_back();
  }
  lock.unlock();
  std::exception_ptr refusal;
  try {
    CallingOpenCl([&] {
      try {
        lane = lane ? std::move(lane) : NewLane();
        lane->SetPurpose(Purpose::kOrdinary);
        work(*lane);
      } catch (const Declined&) {
        refusal = std::current_exception();
      } catch (const CompileError&) {
        refusal = std::current_exception();  // Another variant may serve.
      }
      // With one lane, no other may run beside it.
      if (unawaited && !refusal && lane_count_ > 1) {
        lane->Flush();
        held = std::move(lane);
      } else if (lane) {
        lane->Verify();
      }
    });
  } catch (const std::exception& error) {
    lane.reset();  // Its state is unknown.
    Release(nullptr, dynamic_cast<const WrongResult*>(&error) != nullptr ? kMaxFailures : 1);
    throw;
  }
  Release(std::move(lane), 0);
  if (refusal) {
    std::rethrow_exception(refusal);
  }
}

ProgramPtr Device::Build(const ProgramSource& source) const {
  RequireRoomToCompile();
  return std::make_shared<Program>(*context_, info_, source, cache_);
}

}  // namespace tessocl
