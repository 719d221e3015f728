// SPDX-License-Identifier: Apache-2.0
//
// The command's handler for the signals of a crash. The library installs none: those are a
// program's.
//
// Tesseract crashes on some pages, and stock has by then written all the pages before. A thread
// that meets such a page ahead of its turn must therefore wait, and a signal handler is the only
// place where it can. Waiting there is safe unless the thread holds a lock, so the wait is bounded.
// The process then dies of the same signal.

#include <csignal>
#include <initializer_list>

#include "base/exit_permit.h"
#include "module/command_hooks.h"

namespace tessocl::glue {
namespace {

[[maybe_unused]] void OnCrash(int number) {
  ExitPermit::Await();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void HandleCrashes() {
#ifndef _WIN32
  for (const int number : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV}) {
    struct sigaction action {};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) {
      action.sa_handler = OnCrash;
      sigaction(number, &action, nullptr);
    }
  }
#endif
}

}  // namespace tessocl::glue
