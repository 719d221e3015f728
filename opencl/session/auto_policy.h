// SPDX-License-Identifier: Apache-2.0
//
// The decisions of the device setting `auto`: when to start a driver or build kernels, and which
// work then goes to the device.
//
// A start is worthwhile if the device is expected to save more time than the start takes. The
// estimate counts the work that Tesseract has announced, and also the work that the CPU has already
// done, since a job that has been long is likely to go on.

#ifndef TESSOCL_SESSION_AUTO_POLICY_H_
#define TESSOCL_SESSION_AUTO_POLICY_H_

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "opencl_device_selection.h"
#include "runtime/os.h"
#include "session/earlier_runs.h"
#include "stage_costs.h"

namespace tessocl {

// Any thread may call any function. None waits, and none reads the cache for a short job.
class AutoPolicy {
 public:
  // `clock` gives Unix seconds.
  AutoPolicy(Cache cache, std::function<double()> clock);

  void Announce(bool integer, double work);
  void CountHostLine(double work, double milliseconds);
  void CountHostImage(const std::string& stage, double bytes);
  void CountTraining(bool on_device, double work, double milliseconds);

  // Whether an open device should get such work.
  bool PrefersDevice(const std::string& stage, double size);
  // By the lines trained so far. A device that has had few is given the benefit of the doubt.
  bool DeviceTrainsFaster();
  // Whether those kernels are worth preparing now, with the driver if that is not yet started.
  bool Worthwhile(Kernels kernels);
  // Call it before the driver is started. False while too many other processes are starting theirs.
  bool JoinStartQueue(Kernels kernels);
  void LeaveStartQueue();

  // Chooses the device, and brings what earlier runs found up to date with the list.
  DeviceChoice Choose(const std::vector<DeviceInfo>& devices);
  bool WouldChoose(const std::vector<DeviceInfo>& devices, const DeviceInfo& device) const;
  // Only for the device that `auto` takes.
  void NoteOpened(const DeviceInfo& device);
  void NotePrepared(Kernels kernels);

 private:
  struct Announcement {
    double time = 0;
    double work = 0;
  };

  struct Throughput {
    double work = 0;
    double seconds = 0;
  };

  // What the cache says.
  struct Knowledge {
    EarlierRuns earlier_runs;
    std::optional<Profile> profile;
    bool found_nothing;
    std::map<Kernels, bool> warm;
  };

  Knowledge& Known();
  const DeviceScores* Scores();
  bool Warm(Kernels kernels);
  double HostSeconds(double work) const;
  double SecondsLeft(const Announcement& announcement) const;
  double Demand(Kernels kernels) const;
  double Saving(Kernels kernels);
  double StartSeconds();

  const Cache cache_;
  const std::function<double()> clock_;
  const double first_time_;

  std::mutex mutex_;
  std::optional<Knowledge> known_;
  bool integer_ = true;
  Announcement announced_;
  double host_work_ = 0;
  double host_seconds_ = 0;
  double earlier_seconds_ = 0;  // The host's network time up to the last announcement.
  double image_seconds_ = 0;
  Throughput host_training_;
  Throughput device_training_;
  bool started_ = false;
  bool advised_profile_ = false;
  std::string opened_;  // The device's identity.
  std::shared_ptr<void> queue_place_;
};

}  // namespace tessocl

#endif  // TESSOCL_SESSION_AUTO_POLICY_H_
