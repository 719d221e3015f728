// SPDX-License-Identifier: Apache-2.0
//
// One process's use of one device or server. The functions are those of tessocl/interface.h.

#ifndef TESSOCL_SESSION_SESSION_H_
#define TESSOCL_SESSION_SESSION_H_

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "native/network.h"
#include "session/auto_policy.h"
#include "session/background.h"
#include "session/fallback.h"
#include "session/platform.h"
#include "training/trainer.h"

// It belongs to no session, so a forked child can go on using it.
struct TessOclModel {
  tessocl::ModelPtr model;
  void (*softmax)(int count, float* values);
  std::shared_ptr<const tessocl::native::Network> native = nullptr;  // Null if it is for a device.
};

struct TessOclTrainer {
  tessocl::training::Trainer trainer;
  void (*softmax)(int count, float* values);
  const char* instruction_set;  // Null without the native back end.
  size_t line_size = 0;
  size_t update_size = 0;
};

// It has an identity once a process has given work for it to a device.
struct TessOclPage {
  uint64_t identity = 0;
  long process = 0;
};

namespace tessocl {

// Never destroy a session: its threads may outlive even exit().
class Session {
 public:
  // `barred` gives the reason, if there is one, why no driver may be loaded.
  Session(Settings settings, Platform platform, const char* barred = nullptr);

  bool AcceptsImage(const ImageJob& job);
  // Asks the rooms for every result whose length is known. Returns a TessOclOutcome.
  int RunImage(ImageCall call, TessOclPage* page = nullptr);
  void ClosePage(const TessOclPage& page);

  bool WantsNetwork(bool integer, double work);
  std::unique_ptr<TessOclModel> OpenModel(const TessOclNetwork& network);
  std::unique_ptr<TessOclModel> OpenNative(const TessOclNetwork& network);
  // Returns an equal model if one is already open, and begins to prepare it if that is worthwhile.
  ModelPtr Share(ModelPtr model);
  bool ModelReady(const TessOclModel& handle);
  // The caller has cleared the lines' `done`.
  void RunLines(const TessOclModel& handle, TessOclFullLine* lines, size_t count);
  void CountLine(bool on_device, double work, double host_milliseconds);
  void LogReason(const char* stage, const char* reason) { fallback_.Decline(stage, reason); }

  std::unique_ptr<TessOclTrainer> OpenTrainer(const TessOclNetwork& network,
                                              std::vector<TessOclLayerState> layers,
                                              size_t first_learner);
  bool TrainForward(TessOclTrainer& handle, const TessOclFullLine& line);
  void CountTraining(bool on_device, double work, double milliseconds);

  void CountHostTime(const char* stage, double size, double milliseconds);
  static void SetHurry(bool hurry);

  // Begins no more work.
  void Close();
  // Waits for the work that has begun.
  void Settle();
  void Finish();

  // It takes no lock, so a forked child may ask it of its parent's session.
  bool driver_loaded() const { return driver_loaded_; }
  const Report& report() const { return report_; }

 private:
  using Task = Background::Task;
  using State = Background::State;

  struct SharedModel {
    std::weak_ptr<const Model> model;
    Task preparation;
  };

  // Why no work can go to a device any more; null if some may.
  const char* WhyClosed();

  // These six are called with mutex_ held.
  bool Wanted(Kernels kernels);
  void ClaimResources();
  bool StartBackend(Kernels kernels);
  void Prepare(Task& task, Kernels kernels, const char* what, std::function<void()> step);
  Task PrepareImageStage(const ImageStage& stage);
  Task PrepareModel(const ModelPtr& model);

  // These three run in the background.
  bool ChooseOwnDevice();
  void OpenOwnDevice();
  void Adopt(std::shared_ptr<Backend> backend, const std::string& reason);

  ModelPtr Copy(const TessOclNetwork& network);
  std::shared_ptr<const native::Network> ShareNative(ModelPtr model,
                                                     const native::InstructionSet& set);
  bool Attempt(const char* what, const std::function<void()>& call);
  bool Ready(const char* what, const Task& task, bool quick);
  bool ImageReady(const ImageJob& job);
  // Null if the host is to train.
  std::unique_ptr<training::Machine> OpenTrainingDevice(const ModelPtr& model);

  const Settings settings_;
  const Platform platform_;
  Report report_;
  Fallback fallback_;
  AutoPolicy policy_;
  Background background_;

  std::atomic<const char*> closed_ = nullptr;
  std::atomic<bool> named_;
  std::atomic<bool> driver_loaded_ = false;
  std::atomic<bool> images_built_ = false;
  std::atomic<bool> finished_ = false;

  // Each is written by one task, and read only after that task has succeeded.
  DeviceInfo device_;
  std::string device_reason_;
  bool device_is_autos_ = false;
  std::shared_ptr<Backend> backend_;

  std::mutex mutex_;
  Task choice_;
  Task opening_;
  std::map<const ImageStage*, Task> image_stages_;
  std::map<std::string, SharedModel> models_;
  std::map<std::string, Task> trainings_;  // By ModelKind.
  std::set<Kernels> begun_;

  std::mutex natives_mutex_;
  std::vector<std::weak_ptr<const native::Network>> natives_;
};

}  // namespace tessocl

#endif  // TESSOCL_SESSION_SESSION_H_
