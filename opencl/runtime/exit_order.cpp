// SPDX-License-Identifier: Apache-2.0

#include "runtime/exit_order.h"

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <thread>

#include "runtime/os.h"

namespace tessocl {
namespace {

constexpr std::chrono::milliseconds kPeriod{2};
constexpr int kMostRenewals = 60000;

std::atomic<void (*)()> exit_handler = nullptr;
std::atomic<int> steps = 0;

void RunExitHandler() {
  if (void (*const handler)() = exit_handler.exchange(nullptr)) {
    handler();
  }
}

}  // namespace

void SetExitHandler(void (*handler)()) {
  exit_handler = handler;
  std::atexit(RunExitHandler);
}

void RenewExitHandler() {
  if (steps > 0 && exit_handler != nullptr) {
    std::atexit(RunExitHandler);
  }
}

void KeepingExitHandlerFirst(const std::function<void()>& work) {
  if (exit_handler == nullptr) {
    return work();
  }
  struct Step {
    Step() { ++steps; }
    ~Step() {
      RenewExitHandler();
      --steps;
    }
    const std::shared_ptr<int> alive = std::make_shared<int>();
  } step;
  os::StartThread([alive = std::weak_ptr(step.alive)] {
    // Each renewal takes a few bytes for good, and the driver may never return.
    for (int left = kMostRenewals; left > 0 && !alive.expired(); --left) {
      std::this_thread::sleep_for(kPeriod);
      RenewExitHandler();
    }
  });
  work();
}

}  // namespace tessocl
