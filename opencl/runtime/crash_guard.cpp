// SPDX-License-Identifier: Apache-2.0

#include "runtime/crash_guard.h"

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "runtime/drivers.h"
#include "runtime/errors.h"
#include "runtime/exit_order.h"
#include "runtime/os.h"
#include "runtime/per_process.h"
#include "runtime/watch.h"

namespace tessocl {
namespace {

constexpr const char* kKind = "unfinished";
constexpr int kMaxUnfinished = 2;

struct Undo {
  int value;
  std::function<bool()> stuck;
};

// The counters that this process has raised.
struct Raised {
  std::mutex mutex;
  std::map<const os::LockedCounter*, Undo> counters;
  bool exiting = false;

  void Forgive() {
    exiting = true;
    for (const auto& [counter, undo] : counters) {
      if (!undo.stuck()) {
        counter->Write(undo.value);
      }
    }
  }
};

// For a signal handler, in which PerProcess must not allocate.
std::atomic<Raised*> last_raised = nullptr;

std::unique_ptr<os::LockedCounter> OpenCounter(const Cache& cache, const std::string& key) {
  auto counter = std::make_unique<os::LockedCounter>(cache.Reserve(kKind, key));
  if (!counter->is_open()) {
    // A service with no home directory needs the guard most: nobody is watching it.
    counter = std::make_unique<os::LockedCounter>(Cache(os::SpareDirectory()).Reserve(kKind, key));
  }
  return counter;
}

class Attempt {
 public:
  Attempt(const Cache& cache, const std::string& key, const std::string& what)
      : counter_(OpenCounter(cache, key)) {
    last_raised = &raised_;
    const bool alone = counter_->TryLockAlone();
    const int before = counter_->Read();
    // Whoever holds the lock has already counted its own attempt.
    if (before >= kMaxUnfinished + (alone ? 0 : 1)) {
      // So that those who come while this process holds the lock stop too.
      counter_->Write(kMaxUnfinished + 1);
      throw Crashes(what + " was left unfinished twice in a row, so the device is skipped; " +
                    "run 'tesseract-opencl selftest' to try again");
    }
    const std::lock_guard lock(raised_.mutex);
    if (alone && !raised_.exiting) {
      counter_->Write(before + 1);
      raised_.counters[counter_.get()] = {before, AbandonmentTest()};
    }
    counter_->Share();
  }

  ~Attempt() {
    const std::lock_guard lock(raised_.mutex);
    raised_.counters.erase(counter_.get());
    counter_->Write(0);
  }

  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;

 private:
  Raised& raised_ = PerProcess<Raised>();
  const std::unique_ptr<os::LockedCounter> counter_;
};

}  // namespace

void RunGuarded(const Cache& cache, const std::string& key, const std::string& what,
                const std::function<void()>& step) {
  RequireRoomToCompile();
  const Attempt attempt(cache, key, what);
  KeepingExitHandlerFirst([&] { os::KeepingSignalHandlers(step); });
}

void ForgiveRunningSteps() {
  auto& raised = PerProcess<Raised>();
  const std::lock_guard lock(raised.mutex);
  raised.Forgive();
}

void ForgiveBeforeCrash() noexcept {
  Raised* const raised = last_raised;
  // The lock's holder may be waiting for one that the dying thread has.
  for (int attempt = 0; raised != nullptr && attempt < 100; ++attempt) {
    if (const std::unique_lock lock(raised->mutex, std::try_to_lock); lock) {
      raised->Forgive();
      return;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void ClearCrashCounters(const Cache& cache) {
  cache.RemoveAll(kKind);
  Cache(os::SpareDirectory()).RemoveAll(kKind);
}

}  // namespace tessocl
