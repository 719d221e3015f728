// SPDX-License-Identifier: Apache-2.0
//
// An OpenCL device that has been opened. It owns the context, lends each piece of work a Lane (a
// command queue with its buffers), and counts failures, so that a bad device is given up.

#ifndef TESSOCL_RUNTIME_DEVICE_H_
#define TESSOCL_RUNTIME_DEVICE_H_

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/cache.h"
#include "runtime/device_info.h"
#include "runtime/lane.h"
#include "runtime/program.h"

namespace tessocl {

class Device {
 public:
  // The device is given up after this many failures, or at once for a wrong result.
  static constexpr int kMaxFailures = 3;
  // Failures are forgotten after this many good calls in a row. One is not enough: a driver may
  // fail one stage of every page and do the others.
  static constexpr int kCallsToRecover = 32;

  // Uses at most `memory_bytes` of the device, and never over half of it. Throws Failure.
  static std::shared_ptr<Device> Open(const DeviceInfo& info, const Cache& cache,
                                      size_t memory_bytes);
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  const DeviceInfo& info() const { return info_; }
  const Cache& cache() const { return cache_; }
  size_t lane_count() const { return lane_count_; }
  // The parts of the memory that are left for Lane::Constant and for Lane::Allocate.
  size_t constant_bytes() const { return memory_bytes_ / 8; }
  size_t kept_bytes() const { return memory_bytes_ / 8; }
  // A process that trains reads no pages, which leaves most of the other shares unused.
  size_t training_bytes() const { return memory_bytes_ / 2; }
  bool given_up() const;
  void GiveUp();

  // Runs `work` with a lane, under a Watch. Throws Failure or Declined. Work that compiles passes
  // kBuildPatience.
  void Execute(const std::function<void(Lane&)>& work, double patience = 1);
  // Likewise, in `held` unless that is null. With `unawaited`, the lane may be left there while its
  // commands run, and the next work in it fails if they have.
  void ExecuteIn(std::unique_ptr<Lane>& held, bool unawaited,
                 const std::function<void(Lane&)>& work, double patience = 1);

  // Call it inside Execute.
  ProgramPtr Build(const ProgramSource& source) const;

 private:
  Device(DeviceInfo info, Cache cache, size_t memory_bytes);

  std::unique_ptr<Lane> NewLane() const;
  void Release(std::unique_ptr<Lane> lane, int failures);

  DeviceInfo info_;
  Cache cache_;
  size_t memory_bytes_;
  size_t lane_count_;
  std::unique_ptr<cl::Context> context_;
  ProgramPtr checksums_;

  mutable std::mutex mutex_;
  std::condition_variable released_;
  std::vector<std::unique_ptr<Lane>> idle_lanes_;
  size_t busy_lanes_ = 0;
  int failures_ = 0;
  int good_calls_ = 0;
};

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_DEVICE_H_
