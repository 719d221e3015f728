// SPDX-License-Identifier: Apache-2.0

#include "runtime/watch.h"

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "runtime/errors.h"
#include "runtime/os.h"

namespace tessocl {
namespace {

// The wait counts ticks rather than reading a clock, so a suspended process loses only one.
constexpr std::chrono::duration<double> kTick(0.1);

struct Watch {
  std::mutex mutex;
  std::condition_variable ended;
  bool finished = false;
  bool abandoned = false;
  double idle_seconds = 0;
  std::exception_ptr error;
};

thread_local Watch* current_watch = nullptr;

}  // namespace

void RunWatched(double seconds, std::function<void()> work) {
  const auto watch = std::make_shared<Watch>();
  os::StartThread([watch, work = std::move(work)]() mutable {
    current_watch = watch.get();
    std::exception_ptr error;
    try {
      work();
    } catch (...) {
      error = std::current_exception();
    }
    // What the work owns may hold driver objects; they go while the caller still watches.
    work = nullptr;
    const std::lock_guard lock(watch->mutex);
    watch->error = std::move(error);
    watch->finished = true;
    watch->ended.notify_one();
  });

  std::unique_lock lock(watch->mutex);
  while (!watch->ended.wait_for(lock, kTick, [&] { return watch->finished; })) {
    watch->idle_seconds += kTick.count();
    if (watch->idle_seconds >= seconds) {
      watch->abandoned = true;
      throw Stuck("the driver gave no answer for " + std::to_string(static_cast<int>(seconds)) +
                  " s");
    }
  }
  if (watch->error) {
    std::rethrow_exception(std::exchange(watch->error, nullptr));
  }
}

void NoteProgress() {
  WithCallersMemory([] {});
}

void WithCallersMemory(const std::function<void()>& access) {
  const std::lock_guard lock(current_watch->mutex);
  if (current_watch->abandoned) {
    throw Stuck("the caller has given up");
  }
  current_watch->idle_seconds = 0;
  access();
}

}  // namespace tessocl
