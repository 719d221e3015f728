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

void KeepFreedMemory([[maybe_unused]] int threads) {
#ifdef __GLIBC__
  constexpr int kMegabyte = 1 << 20;
  // Each thread has its own heap, which would stay as large as the largest page that it has met.
  const bool alone = threads == 1;
  mallopt(M_MMAP_THRESHOLD, (alone ? 32 : 4) * kMegabyte);
  mallopt(M_TRIM_THRESHOLD, (alone ? 256 : 16) * kMegabyte);
  mallopt(M_TOP_PAD, (alone ? 64 : 8) * kMegabyte);
#endif
}

void ReturnFreedMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace tessocl::glue
