// SPDX-License-Identifier: Apache-2.0
//
// How both kinds of server end.

#ifndef TESSOCL_SERVER_ENDING_H_
#define TESSOCL_SERVER_ENDING_H_

#include <csignal>
#include <functional>

#include "common/ending.h"
#include "runtime/crash_guard.h"
#include "runtime/os.h"

namespace tessocl {

// exit() would take the driver apart under the threads that are still inside it.
[[noreturn]] inline void EndServer(int status) {
  ForgiveRunningSteps();
  EndAtOnce(status);
}

// For SIGTERM and SIGINT. Call it before any thread starts. They are waited for, not handled, since
// a driver's compiler installs handlers of its own.
inline void OnStopSignal([[maybe_unused]] const std::function<void()>& stop) {
#ifndef _WIN32
  // Standard error may be a pipe whose reader has gone.
  std::signal(SIGPIPE, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(SIG_SETMASK, &signals, nullptr);
  os::StartThread([signals, stop] {
    int number = 0;
    sigwait(&signals, &number);
    stop();
  });
#endif
}

}  // namespace tessocl

#endif  // TESSOCL_SERVER_ENDING_H_
