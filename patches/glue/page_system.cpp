// SPDX-License-Identifier: Apache-2.0

#include "page_system.h"

#include <csignal>
#include <initializer_list>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace tessocl::glue {

void HandleFatalSignals([[maybe_unused]] void (*handler)(int number)) {
#ifndef _WIN32
  for (const int number : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV}) {
    struct sigaction action {};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) {
      action.sa_handler = handler;
      sigaction(number, &action, nullptr);
    }
  }
#endif
}

void KeepFreedMemory() {
#ifdef __GLIBC__
  constexpr int kMegabyte = 1 << 20;
  mallopt(M_MMAP_THRESHOLD, 32 * kMegabyte);
  mallopt(M_TRIM_THRESHOLD, 256 * kMegabyte);
  mallopt(M_TOP_PAD,
          64 * kMegabyte);  // A thread's heaps have this size, and go with a smaller pad.
#endif
}

void ReturnFreedMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace tessocl::glue
