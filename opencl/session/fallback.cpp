// SPDX-License-Identifier: Apache-2.0

#include "session/fallback.h"

#include <cstdlib>
#include <utility>

#include "common/ending.h"
#include "runtime/errors.h"
#include "runtime/log.h"

namespace tessocl {
namespace {

// Reasons may hold sizes, and a process may live for long.
constexpr size_t kMaxRemembered = 100;

// What comes before a reason. Two subjects are no work that a device could have done.
std::string Lead(const std::string& what) {
  return what == "pages"    ? "the pages are read "
         : what == "device" ? "no device is used: "
                            : what + " runs on the processor: ";
}

}  // namespace

Fallback::Fallback(Report& report, bool strict, std::function<void()> before_dying)
    : report_(report), strict_(strict), before_dying_(std::move(before_dying)) {}

bool Fallback::Attempt(const char* what, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Declined& reason) {
    Decline(what, reason.what());
  } catch (const std::exception& error) {
    Fail(what, error.what());
  }
  return false;
}

bool Fallback::Decline(const char* what, const char* reason) {
  if (GetSettings().log >= LogLevel::kInfo) {
    const std::string message = Lead(what) + reason;
    const std::lock_guard lock(mutex_);
    if (logged_.size() == kMaxRemembered) {
      logged_.clear();
    }
    if (logged_.insert(message).second) {
      Log(LogLevel::kInfo, message);
    }
  }
  return false;
}

void Fallback::Fail(const char* what, const char* error) {
  if (closed_) {
    return;
  }
  report_.AddFailure();
  const std::string message = std::string(what) + ": " + error;
  if (strict_) {
    // Other threads that fail wait here, so there is one message.
    mutex_.lock();
    Warn(message + " (fatal in strict mode)");
    before_dying_();
    // Not exit(), which would destroy what other threads are using.
    EndAtOnce(EXIT_FAILURE);
  }
  Log(LogLevel::kError, message + "; the processor takes over");
}

}  // namespace tessocl
