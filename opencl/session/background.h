// SPDX-License-Identifier: Apache-2.0
//
// Slow steps, such as starting a driver or compiling, on threads of their own; and the count of all
// that is at work in a driver.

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
  // Runs `step` on this thread, and gives its result. False after Stop.
  bool Call(const std::function<bool()>& step);

  State Poll(const Task& task);
  State Wait(const Task& task);
  bool HasPendingTasks();

  // Steps that have not begun fail from now on.
  void Stop();
  // Waits at most that long until no step is left.
  void Drain(double seconds);

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool stopped_ = false;
  int pending_ = 0;
  int running_ = 0;
};

}  // namespace tessocl

#endif  // TESSOCL_SESSION_BACKGROUND_H_
