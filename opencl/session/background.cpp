// SPDX-License-Identifier: Apache-2.0

#include "session/background.h"

#include <chrono>
#include <utility>

#include "runtime/os.h"

namespace tessocl {

Background::Task Background::Start(const Task& after, std::function<bool()> step) {
  const auto state = std::make_shared<State>(State::kPending);
  const std::lock_guard starting(mutex_);
  os::StartThread([this, after, step = std::move(step), state] {
    const bool succeeded = (!after || Wait(after) == State::kSucceeded) && Call(step);
    const std::lock_guard lock(mutex_);
    *state = succeeded ? State::kSucceeded : State::kFailed;
    --pending_;
    changed_.notify_all();
  });
  ++pending_;
  return state;
}

bool Background::Call(const std::function<bool()>& step) {
  std::unique_lock lock(mutex_);
  if (stopped_) {
    return false;
  }
  ++running_;
  lock.unlock();
  const bool succeeded = step();
  lock.lock();
  --running_;
  changed_.notify_all();
  return succeeded;
}

Background::State Background::Poll(const Task& task) {
  const std::lock_guard lock(mutex_);
  return *task;
}

Background::State Background::Wait(const Task& task) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return *task != State::kPending; });
  return *task;
}

bool Background::HasPendingTasks() {
  const std::lock_guard lock(mutex_);
  return pending_ > 0;
}

void Background::Stop() {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
}

void Background::Drain(double seconds) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::duration<double>(seconds),
                    [&] { return pending_ + running_ == 0; });
}

}  // namespace tessocl
