// SPDX-License-Identifier: Apache-2.0

#include "base/freed_memory.h"

#include <atomic>
#include <cstdint>
#include <cstdlib>
#ifdef __GLIBC__
#include <allheaders.h>
#include <malloc.h>
#endif

#include "common/huge_pages.h"
#include "common/resources.h"

namespace tessocl::glue {
namespace {

#ifdef __GLIBC__
void* AllocateInHugePages(size_t bytes) {
  void* const block = std::malloc(bytes);
  AdviseHugePages(block, bytes, 0);
  return block;
}
#endif

}  // namespace

void KeepFreedMemory([[maybe_unused]] int pages_at_once) {
#ifdef __GLIBC__
  constexpr int kMegabyte = 1 << 20;
  // With less, what malloc keeps could be missed.
  if (MemoryLeft() <= uint64_t{2048} * kMegabyte) {
    return;
  }
  // Each thread has its own heap, which would stay as large as the largest page that it has met.
  const bool alone = pages_at_once == 1;
  mallopt(M_MMAP_THRESHOLD, 32 * kMegabyte);
  mallopt(M_TRIM_THRESHOLD, (alone ? 256 : 64) * kMegabyte);
  mallopt(M_TOP_PAD, (alone ? 64 : 8) * kMegabyte);
  // Once, since later calls may come while other threads allocate images.
  static std::atomic<bool> advised{false};
  if (!advised.exchange(true)) {
    setPixMemoryManager(AllocateInHugePages, nullptr);
    // The advice stays with that part of the heap, which small objects will fill.
    std::free(AllocateInHugePages(size_t{31} * kMegabyte));
  }
#endif
}

void ShareOneHeap() {
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 1);
#endif
}

void ReturnFreedMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace tessocl::glue
