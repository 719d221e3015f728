// SPDX-License-Identifier: Apache-2.0
//
// Asks Linux to back a large block of memory with huge pages. Otherwise the block is thousands of
// small pages, each of which costs a page fault when it is first written.

#ifndef TESSOCL_COMMON_HUGE_PAGES_H_
#define TESSOCL_COMMON_HUGE_PAGES_H_

#include <cstddef>
#include <memory>
#ifdef __linux__
#include <sys/mman.h>
#endif

namespace tessocl {

// malloc gives a block of this size a mapping of its own, so the advice ends when it is freed.
constexpr size_t kMappedBlockBytes = size_t{32} << 20;

// For a block that has not been written yet, and has at least `least` bytes.
inline void AdviseHugePages([[maybe_unused]] void* block, [[maybe_unused]] size_t bytes,
                            [[maybe_unused]] size_t least = kMappedBlockBytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePage = size_t{2} << 20;
  if (block != nullptr && bytes >= least &&
      std::align(kHugePage, kHugePage, block, bytes) != nullptr) {
    madvise(block, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace tessocl

#endif  // TESSOCL_COMMON_HUGE_PAGES_H_
