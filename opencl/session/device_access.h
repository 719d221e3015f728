// SPDX-License-Identifier: Apache-2.0
//
// Decides whether this process gets a device, and which, and makes it ready. It starts the server
// and prepares each kind of work on threads of its own, so that Tesseract can go on reading on the
// CPU meanwhile.

#ifndef TESSOCL_SESSION_DEVICE_ACCESS_H_
#define TESSOCL_SESSION_DEVICE_ACCESS_H_

#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "network/model.h"
#include "session/auto_policy.h"
#include "session/fallback.h"
#include "session/platform.h"

namespace tessocl {

constexpr const char* kNotWorthwhile = "no device is expected to repay its start in this job";

// Any thread may call any function. It must outlive its threads.
class DeviceAccess {
 public:
  struct Work {
    const char* stage;
    Kernels kernels;
    ModelPtr model = nullptr;
  };

  DeviceAccess(const Settings& settings, const Platform& platform, Report& report,
               Fallback& fallback, AutoPolicy& policy);

  // Whether the user chose the device, which then gets all the work that it can do.
  bool named() const { return named_; }
  // Logs why, if no work can go to a device any more.
  bool IsClosed(const char* stage);
  // Whether those kernels are worth having. The server then starts.
  bool Want(Kernels kernels);
  // Begins to prepare that work, if it is worthwhile.
  void Prepare(const Work& work);
  // Likewise, and returns whether the backend can take it now. Logs why not.
  bool Ready(const Work& work, bool has_deadline);

  // These two are for after Ready has returned true.
  Backend& backend() const { return *backend_; }
  // As Fallback::Attempt. After a wrong result the device is given up.
  bool Attempt(const char* stage, const std::function<void()>& work);

  // Ends the private server.
  void Close(const char* reason);

 private:
  using Task = std::shared_future<bool>;

  // These three are called with mutex_ held.
  bool Wanted(Kernels kernels);
  void ClaimResources();
  bool Start(Kernels kernels);

  Task Begin(const Work& work);
  void UnlessItCrashes(const std::string& step, const std::function<void()>& run);
  bool ChooseDevice();
  bool Open();

  const Settings& settings_;
  const Platform& platform_;
  Report& report_;
  Fallback& fallback_;
  AutoPolicy& policy_;
  std::atomic<const char*> closed_ = nullptr;
  std::atomic<bool> named_;
  std::atomic<bool> images_built_ = false;

  // Each is written by one task, and read only after that task has succeeded.
  DeviceInfo device_;
  std::string reason_ = "it is the server's device";
  bool device_is_autos_ = false;
  std::shared_ptr<Backend> backend_;

  std::mutex mutex_;
  Task choice_;
  Task opening_;
  std::map<std::string, Task> preparations_;  // By stage and model.
  std::set<Kernels> begun_;
};

}  // namespace tessocl

#endif  // TESSOCL_SESSION_DEVICE_ACCESS_H_
