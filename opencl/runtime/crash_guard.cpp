// SPDX-License-Identifier: Apache-2.0

#include "runtime/crash_guard.h"

#include <map>
#include <mutex>

#include "runtime/errors.h"
#include "runtime/os.h"

namespace tessocl {
namespace {

constexpr const char* kKind = "unfinished";
constexpr int kMaxUnfinished = 2;

// The counters that this process has raised, with their values before.
struct Raised {
  long process = os::ProcessId();
  std::mutex mutex;
  std::map<const os::LockedCounter*, int> counters;
  bool exiting = false;
};

Raised& GetRaised() {
  static auto* const raised = new Raised;
  return *raised;
}

class Attempt {
 public:
  Attempt(const std::filesystem::path& path, const std::string& what) : counter_(path) {
    const bool alone = counter_.TryLockAlone();
    const int before = counter_.Read();
    // Whoever holds the lock has already counted its own attempt.
    if (before >= kMaxUnfinished + (alone ? 0 : 1)) {
      throw Failure(what + " was left unfinished twice in a row, so it is skipped; " +
                    "run 'tesseract-opencl selftest' to try again");
    }
    const std::lock_guard lock(GetRaised().mutex);
    if (alone && !GetRaised().exiting) {
      counter_.Write(before + 1);
      GetRaised().counters[&counter_] = before;
    }
    counter_.Share();
  }

  ~Attempt() {
    const std::lock_guard lock(GetRaised().mutex);
    GetRaised().counters.erase(&counter_);
    counter_.Write(0);
  }

  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;

 private:
  os::LockedCounter counter_;
};

}  // namespace

void RunGuarded(const Cache& cache, const std::string& key, const std::string& what,
                const std::function<void()>& step) {
  const Attempt attempt(cache.Reserve(kKind, key), what);
  os::KeepingSignalHandlers(step);
}

void ForgiveRunningSteps() {
  Raised& raised = GetRaised();
  if (raised.process != os::ProcessId()) {
    return;
  }
  const std::lock_guard lock(raised.mutex);
  raised.exiting = true;
  for (const auto& [counter, before] : raised.counters) {
    counter->Write(before);
  }
}

void ClearCrashCounters(const Cache& cache) {
  cache.RemoveAll(kKind);
}

}  // namespace tessocl
