// SPDX-License-Identifier: Apache-2.0

#include "base/core_turns.h"

#include <chrono>
#include <utility>

#include "base/exit_permit.h"

namespace tessocl::glue {
namespace {

// A thread that has crashed keeps its core, and cannot say so.
constexpr std::chrono::milliseconds kCrashCheck{100};
// The thread that has the core may want a lock of the one that waits.
constexpr std::chrono::seconds kPatience{10};

thread_local CoreTurns::Turn* own_turn = nullptr;

}  // namespace

CoreTurns::Turn::Turn(CoreTurns& turns, size_t rank)
    : turns_(turns), place_(std::multiset<size_t>{rank}.extract(rank)) {
  turns_.Take(*this);
  own_turn = this;
}

CoreTurns::Turn::~Turn() {
  own_turn = nullptr;
  turns_.Give();
}

void CoreTurns::NoteWaiting(int waits) {
  if (own_turn == nullptr) {
    return;
  }
  CoreTurns& turns = own_turn->turns_;
  if (waits != 0) {
    turns.device_was_awaited_ = true;
    ++turns.awaiting_device_;
    turns.Give();
  } else {
    --turns.awaiting_device_;
    turns.Take(*own_turn);
  }
}

void CoreTurns::Take(Turn& turn) {
  std::unique_lock lock(mutex_);
  const auto place = ranks_.insert(std::move(turn.place_));
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while ((free_ <= 0 || place != ranks_.begin()) && !ExitPermit::AnyAwaited() &&
         std::chrono::steady_clock::now() < deadline) {
    changed_.wait_for(lock, kCrashCheck);
  }
  turn.place_ = ranks_.extract(place);
  handovers_ += awaiting_device_ > 0 ? 1 : 0;
  if (--free_ > 0) {
    changed_.notify_all();
  }
}

void CoreTurns::Give() {
  const std::lock_guard lock(mutex_);
  ++free_;
  changed_.notify_all();
}

}  // namespace tessocl::glue
