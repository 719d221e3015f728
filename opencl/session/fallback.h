// SPDX-License-Identifier: Apache-2.0
//
// The one place that catches the exceptions of work given to a device. It logs the reason, counts a
// failure in the report, and tells the caller that the work must be done on the CPU.

#ifndef TESSOCL_SESSION_FALLBACK_H_
#define TESSOCL_SESSION_FALLBACK_H_

#include <atomic>
#include <functional>
#include <mutex>
#include <set>
#include <string>

#include "runtime/report.h"

namespace tessocl {

class Fallback {
 public:
  // In strict mode, a failure calls `before_dying` and then ends the process.
  Fallback(Report& report, bool strict, std::function<void()> before_dying);

  // Returns whether `work` came to its end. `what` names it in messages.
  bool Attempt(const char* what, const std::function<void()>& work);

  // Logs, once, why work stays on the host. Returns false.
  bool Decline(const char* what, const char* reason);

  // The process is ending, and its server with it. What fails from now on is no failure.
  void Close() { closed_ = true; }

 private:
  void Fail(const char* what, const char* error);

  Report& report_;
  const bool strict_;
  const std::function<void()> before_dying_;
  std::atomic<bool> closed_ = false;
  std::mutex mutex_;
  std::set<std::string> logged_;
};

}  // namespace tessocl

#endif  // TESSOCL_SESSION_FALLBACK_H_
