// SPDX-License-Identifier: Apache-2.0
//
// Delays a crash or a failed assertion in a page that another thread is reading ahead. Stock
// Tesseract would have written all earlier pages before it got there. So the failing thread waits
// for a permit to end the process, which it gets once they are written.

#ifndef TESSOCL_GLUE_BASE_EXIT_PERMIT_H_
#define TESSOCL_GLUE_BASE_EXIT_PERMIT_H_

#include <atomic>
#include <functional>

namespace tessocl::glue {

class ExitPermit {
 public:
  // While it lives, this thread needs `permit` to end the process. Null means that it needs none.
  class Scope {
   public:
    explicit Scope(ExitPermit* permit);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
  };

  // While it lives, Await on this thread first calls `words`.
  class LastWords {
   public:
    explicit LastWords(std::function<void()> words);
    ~LastWords();
    LastWords(const LastWords&) = delete;
    LastWords& operator=(const LastWords&) = delete;

   private:
    const std::function<void()> words_;
  };

  // For the threads that help this one.
  static ExitPermit* OfThisThread();
  // Returns when this thread may end the process. Unless it has LastWords to call, it is safe in a
  // signal handler. The wait is bounded, because the thread may hold a lock.
  static void Await();

  // Whether any thread has come to that wait.
  static bool AnyAwaited();

  // Once it is, the work gets no further, and what it has recorded stays as it is.
  bool awaited() const { return state_ != State::kAhead; }
  // Lets the waiting thread end the process.
  [[noreturn]] void Grant();
  // The job will never reach this page, so its threads wait for ever.
  void Withhold() { state_ = State::kWithheld; }

 private:
  enum class State { kAhead, kAwaited, kGranted, kWithheld };
  std::atomic<State> state_{State::kAhead};
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BASE_EXIT_PERMIT_H_
