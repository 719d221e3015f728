// SPDX-License-Identifier: Apache-2.0
//
// Tells the patched Tesseract when one of its threads is only waiting for a server, so that it can
// give that core to another page. See set_waiting in tessocl/interface.h.

#ifndef TESSOCL_RUNTIME_WAITING_H_
#define TESSOCL_RUNTIME_WAITING_H_

#include <atomic>

namespace tessocl {

// One lives during each call of the interface that may wait. The caller may hold the thread when
// the wait is over, so it hears of that only at the call's end, when the thread has none of the
// module's locks.
class Waiting {
 public:
  Waiting() { state = kWorks; }
  ~Waiting() {
    if (state == kWaits) {
      notice.load()(0);
    }
    state = kOutside;
  }
  Waiting(const Waiting&) = delete;
  Waiting& operator=(const Waiting&) = delete;

  static void SetNotice(void (*given)(int waits)) { notice = given; }

  static void Begin() {
    if (state == kWorks && notice != nullptr) {
      state = kWaits;
      notice.load()(1);
    }
  }

 private:
  enum State { kOutside, kWorks, kWaits };
  static inline thread_local State state = kOutside;
  static inline std::atomic<void (*)(int)> notice{nullptr};
};

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_WAITING_H_
