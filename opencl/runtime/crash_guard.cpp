// SPDX-License-Identifier: Apache-2.0

#include "runtime/crash_guard.h"

#include <map>
#include <memory>
#include <mutex>

#include "runtime/drivers.h"
#include "runtime/errors.h"
#include "runtime/os.h"

namespace tessocl {
namespace {

constexpr const char* kKind = "unfinished";
constexpr int kMaxUnfinished = 2;

// The counters that this process has raised, with the values that they had.
struct Raised {
  std::mutex mutex;
  std::map<const os::LockedCounter*, int> counters;
  bool exiting = false;
};
Raised& raised = *new Raised;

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
    const bool alone = counter_->TryLockAlone();
    const int before = counter_->Read();
    // Whoever holds the lock has already counted its own attempt.
    if (before >= kMaxUnfinished + (alone ? 0 : 1)) {
      // So that those who come while this process holds the lock stop too.
      counter_->Write(kMaxUnfinished + 1);
      throw Crashes(what + " was left unfinished twice in a row, so the device is skipped; " +
                    "run 'tesseract-opencl selftest' to try again");
    }
    const std::lock_guard lock(raised.mutex);
    if (alone && !raised.exiting) {
      counter_->Write(before + 1);
      raised.counters[counter_.get()] = before;
    }
    counter_->Share();
  }

  ~Attempt() {
    const std::lock_guard lock(raised.mutex);
    raised.counters.erase(counter_.get());
    counter_->Write(0);
  }

  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;

 private:
  const std::unique_ptr<os::LockedCounter> counter_;
};

}  // namespace

void RunGuarded(const Cache& cache, const std::string& key, const std::string& what,
                const std::function<void()>& step) {
  RequireRoomToCompile();
  const Attempt attempt(cache, key, what);
  step();
}

void ForgiveRunningSteps() {
  const std::lock_guard lock(raised.mutex);
  raised.exiting = true;
  for (const auto& [counter, before] : raised.counters) {
    counter->Write(before);
  }
}

void ClearCrashCounters(const Cache& cache) {
  cache.RemoveAll(kKind);
  Cache(os::SpareDirectory()).RemoveAll(kKind);
}

}  // namespace tessocl
