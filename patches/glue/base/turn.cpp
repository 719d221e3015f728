// SPDX-License-Identifier: Apache-2.0

#include "base/turn.h"

#include <chrono>
#include <thread>
#include <utility>

namespace tessocl::glue {
namespace {

constexpr std::chrono::milliseconds kPause{20};
constexpr std::chrono::seconds kLongestWait{60};

thread_local Turn* current = nullptr;
thread_local bool takes_part = false;

}  // namespace

Turn::Scope::Scope(Turn* turn) {
  current = turn;
  takes_part = true;
}

Turn::Scope::~Scope() {
  current = nullptr;
}

Turn* Turn::OfThisThread() {
  return current;
}

bool Turn::ThreadTakesPart() {
  return takes_part;
}

void Turn::Await() {
  Turn* const turn = std::exchange(current, nullptr);
  if (turn == nullptr) {
    return;
  }
  State ahead = State::kAhead;
  turn->state_.compare_exchange_strong(ahead, State::kAwaited);
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  while (turn->state_ == State::kWithheld ||
         (turn->state_ == State::kAwaited && std::chrono::steady_clock::now() < deadline)) {
    std::this_thread::sleep_for(kPause);
  }
}

void Turn::Grant() {
  state_ = State::kGranted;
  while (true) {
    std::this_thread::sleep_for(kPause);
  }
}

}  // namespace tessocl::glue
