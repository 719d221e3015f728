// SPDX-License-Identifier: Apache-2.0

#include "page_crash.h"

#include <chrono>
#include <csignal>
#include <thread>
#include <utility>

#include "loader.h"
#include "page_hooks.h"
#include "page_system.h"

namespace tessocl::glue {
namespace {

constexpr std::chrono::milliseconds kPause{20};
constexpr std::chrono::seconds kLongestWait{60};

thread_local CrashGate* current = nullptr;
// A driver never runs on such a thread.
thread_local bool reads_pages = false;

}  // namespace

CrashGate::Scope::Scope(CrashGate* gate) {
  current = gate;
  reads_pages = true;
}

CrashGate::Scope::~Scope() {
  current = nullptr;
}

CrashGate* CrashGate::OfThisThread() {
  return current;
}

void CrashGate::IncludeSignals() {
  reads_pages = true;
  HandleFatalSignals([](int number) {
    AwaitTurnToAbort();
    if (reads_pages) {
      ExcuseDriver();
    }
    std::signal(number, SIG_DFL);
    std::raise(number);
  });
}

void CrashGate::Wait() {
  State clear = State::kClear;
  state_.compare_exchange_strong(clear, State::kReached);
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  while (state_ == State::kLocked ||
         (state_ == State::kReached && std::chrono::steady_clock::now() < deadline)) {
    std::this_thread::sleep_for(kPause);
  }
}

void CrashGate::Open() {
  state_ = State::kOpen;
  while (true) {
    std::this_thread::sleep_for(kPause);
  }
}

void AwaitTurnToAbort() {
  if (CrashGate* const gate = std::exchange(current, nullptr)) {
    gate->Wait();
  }
}

}  // namespace tessocl::glue
