// SPDX-License-Identifier: Apache-2.0
//
// Holds back a thread that is about to end the process, until the pages before its own are written.

#ifndef TESSOCL_GLUE_PAGE_CRASH_H_
#define TESSOCL_GLUE_PAGE_CRASH_H_

#include <atomic>

namespace tessocl::glue {

class CrashGate {
 public:
  // While it lives, a failed assertion on this thread waits at `gate`, unless that is null.
  class Scope {
   public:
    explicit Scope(CrashGate* gate);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
  };

  // For the threads that help with this thread's page. Null if that page's turn has come.
  static CrashGate* OfThisThread();

  // Makes fatal signals wait as well, and keeps a driver from being blamed for Tesseract's own.
  // That is for the command's main thread only: handlers belong to a program.
  static void IncludeSignals();

  // Safe in a signal handler. The wait is bounded, because the thread may hold a lock.
  void Wait();

  // Once it is, the page gets no further, and its logs stay as they are.
  bool reached() const { return state_ != State::kClear; }

  // Lets a waiting thread end the process.
  [[noreturn]] void Open();

  // The document has ended before this page, so its threads wait for ever.
  void Lock() { state_ = State::kLocked; }

 private:
  enum class State { kClear, kReached, kOpen, kLocked };
  std::atomic<State> state_{State::kClear};
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGE_CRASH_H_
