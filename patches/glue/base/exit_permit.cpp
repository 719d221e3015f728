// SPDX-License-Identifier: Apache-2.0

#include "base/exit_permit.h"

#include <chrono>
#include <thread>
#include <utility>

namespace tessocl::glue {
namespace {

constexpr std::chrono::milliseconds kPause{20};
constexpr std::chrono::seconds kLongestWait{60};

thread_local ExitPermit* current = nullptr;
thread_local const std::function<void()>* last_words = nullptr;
std::atomic<bool> any_awaited{false};

}  // namespace

ExitPermit::Scope::Scope(ExitPermit* permit) {
  current = permit;
}

ExitPermit::Scope::~Scope() {
  current = nullptr;
}

ExitPermit::LastWords::LastWords(std::function<void()> words) : words_(std::move(words)) {
  last_words = &words_;
}

ExitPermit::LastWords::~LastWords() {
  last_words = nullptr;
}

ExitPermit* ExitPermit::OfThisThread() {
  return current;
}

void ExitPermit::Await() {
  if (const std::function<void()>* const words = std::exchange(last_words, nullptr)) {
    (*words)();
  }
  ExitPermit* const permit = std::exchange(current, nullptr);
  if (permit == nullptr) {
    return;
  }
  any_awaited = true;
  State ahead = State::kAhead;
  permit->state_.compare_exchange_strong(ahead, State::kAwaited);
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  while (permit->state_ == State::kWithheld ||
         (permit->state_ == State::kAwaited && std::chrono::steady_clock::now() < deadline)) {
    std::this_thread::sleep_for(kPause);
  }
}

bool ExitPermit::AnyAwaited() {
  return any_awaited;
}

void ExitPermit::Grant() {
  state_ = State::kGranted;
  while (true) {
    std::this_thread::sleep_for(kPause);
  }
}

}  // namespace tessocl::glue
