// SPDX-License-Identifier: Apache-2.0

#include "base/freed_memory.h"

#include <cstdint>
#include <cstdlib>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "common/resources.h"

namespace tessocl::glue {

void KeepFreedMemory([[maybe_unused]] int pages_at_once) {
#ifdef __GLIBC__
  constexpr int kMegabyte = 1 << 20;
  // With less, what malloc keeps could be missed.
  if (MemoryLeft() <= uint64_t{2048} * kMegabyte) {
    return;
  }
  // Each thread has its own heap, which would stay as large as the largest page that it has met.
  const bool alone = pages_at_once == 1;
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
