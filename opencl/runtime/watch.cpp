// SPDX-License-Identifier: Apache-2.0

#include "runtime/watch.h"

#include <chrono>
#include <cstdlib>
#include <map>
#include <mutex>
#include <thread>

#include "common/ending.h"
#include "runtime/log.h"
#include "runtime/os.h"

namespace tessocl {
namespace {

// The watchdog counts ticks rather than reading a clock, so a suspended process loses only one.
constexpr std::chrono::duration<double> kTick(0.1);

struct Silence {
  double seconds;
  double allowed;
};

struct Watchdog {
  void Run() {
    for (std::unique_lock lock(mutex); (running = !threads.empty());) {
      lock.unlock();
      std::this_thread::sleep_for(kTick);
      lock.lock();
      for (auto& [thread, silence] : threads) {
        if ((silence.seconds += kTick.count()) > silence.allowed) {
          Warn("the driver gave no answer for " +
               std::to_string(static_cast<int>(silence.allowed)) + " s");
          EndAtOnce(EXIT_FAILURE);
        }
      }
    }
  }

  std::mutex mutex;
  std::map<std::thread::id, Silence> threads;
  bool running = false;
};
Watchdog& watchdog = *new Watchdog;

}  // namespace

Watch::Watch(double patience) {
  const std::lock_guard lock(watchdog.mutex);
  if (!watchdog.running) {
    os::StartThread([] { watchdog.Run(); });
    watchdog.running = true;
  }
  watchdog.threads[std::this_thread::get_id()] = {0, patience * GetSettings().timeout_seconds};
}

Watch::~Watch() {
  const std::lock_guard lock(watchdog.mutex);
  watchdog.threads.erase(std::this_thread::get_id());
}

void NoteProgress() {
  const std::lock_guard lock(watchdog.mutex);
  if (const auto found = watchdog.threads.find(std::this_thread::get_id());
      found != watchdog.threads.end()) {
    found->second.seconds = 0;
  }
}

}  // namespace tessocl
