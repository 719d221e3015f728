// SPDX-License-Identifier: Apache-2.0
//
// Slow steps, such as starting a driver or compiling, on threads of their own.

#ifndef TESSOCL_SESSION_BACKGROUND_H_
#define TESSOCL_SESSION_BACKGROUND_H_

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

namespace tessocl {

// It must outlive its tasks.
class Background {
 public:
  enum class State { kPending, kSucceeded, kFailed };
  using Task = std::shared_ptr<const State>;

  // Runs `step` once `after`, which may be null, has succeeded. `step` must not throw.
  Task Start(const Task& after, std::function<bool()> step);

  State Poll(const Task& task);
  State Wait(const Task& task);

  // Holds back the steps that have not begun, and waits at most that long for the others.
  void Pause(double seconds);
  void Resume();

 private:
  void Run(const Task& after, const std::function<bool()>& step, State& state);

  std::mutex mutex_;
  std::condition_variable changed_;
  bool paused_ = false;
  int waiting_callers_ = 0;
  int running_ = 0;
};

}  // namespace tessocl

#endif  // TESSOCL_SESSION_BACKGROUND_H_
