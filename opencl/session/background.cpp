// SPDX-License-Identifier: Apache-2.0

#include "session/background.h"

#include <chrono>
#include <utility>

#include "runtime/os.h"

namespace tessocl {

Background::Task Background::Start(const Task& after, std::function<bool()> step) {
  const auto state = std::make_shared<State>(State::kPending);
  os::StartThread([this, after, step = std::move(step), state] { Run(after, step, *state); });
  return state;
}

void Background::Run(const Task& after, const std::function<bool()>& step, State& state) {
  std::unique_lock lock(mutex_);
  // One thread's end must not hold up another that waits for a named device.
  changed_.wait(lock, [&] {
    return (!after || *after != State::kPending) && (!paused_ || waiting_callers_ > 0);
  });
  bool succeeded = false;
  if (!after || *after == State::kSucceeded) {
    ++running_;
    lock.unlock();
    succeeded = step();
    lock.lock();
    --running_;
  }
  state = succeeded ? State::kSucceeded : State::kFailed;
  changed_.notify_all();
}

Background::State Background::Poll(const Task& task) {
  const std::lock_guard lock(mutex_);
  return *task;
}

Background::State Background::Wait(const Task& task) {
  std::unique_lock lock(mutex_);
  if (*task == State::kPending) {
    ++waiting_callers_;
    changed_.notify_all();
    changed_.wait(lock, [&] { return *task != State::kPending; });
    --waiting_callers_;
  }
  return *task;
}

void Background::Pause(double seconds) {
  std::unique_lock lock(mutex_);
  paused_ = true;
  changed_.wait_for(lock, std::chrono::duration<double>(seconds), [&] { return running_ == 0; });
}

void Background::Resume() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(paused_, false)) {
    changed_.notify_all();
  }
}

}  // namespace tessocl
