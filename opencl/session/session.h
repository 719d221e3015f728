// SPDX-License-Identifier: Apache-2.0
//
// Gives each call of one process to a backend. The functions are those of tessocl/interface.h.

#ifndef TESSOCL_SESSION_SESSION_H_
#define TESSOCL_SESSION_SESSION_H_

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "session/device_access.h"
#include "session/models.h"
#include "session/sampler.h"
#include "session/trainer.h"

// Without a trainer it belongs to no session, so a forked child can go on using it.
struct TessOclModel {
  tessocl::ModelPtr model;
  void (*softmax)(int count, float* values);
  std::unique_ptr<tessocl::Trainer> trainer = nullptr;
};

// It has an owner once a process has given work for it to a device.
struct TessOclPage {
  uint64_t owner = 0;
  long process = 0;
  std::set<uint32_t> kept = {};  // The numbers that the device was asked to keep.
};

namespace tessocl {

// Never destroy a session: its threads may outlive even exit().
class Session {
 public:
  Session(Settings settings, Platform platform);

  int Run(const TessOclCall& given);
  void ClosePage(const TessOclPage& page);

  int ExpectLines(bool integer, double work);
  std::unique_ptr<TessOclModel> OpenModel(const TessOclNetwork& network);
  int PlaceForLines(const TessOclModel& handle, int places, bool has_deadline);
  std::unique_ptr<TessOclModel> OpenTraining(const TessOclNetwork& network,
                                             const TessOclLayerState* states, int first_learner);
  void CloseModel(std::unique_ptr<TessOclModel> handle);

  void Finish();

  Report& report() { return report_; }
  AutoPolicy& policy() { return policy_; }
  Fallback& fallback() { return fallback_; }

 private:
  // Without an instruction set it has no name, and takes no lines.
  native::NativeBackend& Native();
  int RunOnDevice(Call& call, TessOclPage* page);
  int RunNatively(Call& call);
  int RunPageStage(Call& call, const TessOclCall& given);
  int RunLines(Call& call, const TessOclCall& given);
  int Train(Call& call, const TessOclModel& handle);

  const Settings settings_;
  const Platform platform_;
  Report report_;
  Fallback fallback_;
  AutoPolicy policy_;
  DeviceAccess device_;
  Models models_{report_};
  Sampler sampler_;
  std::once_flag native_chosen_;
  std::atomic<bool> native_exists_ = false;
  std::optional<native::NativeBackend> native_;
  std::atomic<bool> finished_ = false;
};

}  // namespace tessocl

#endif  // TESSOCL_SESSION_SESSION_H_
