// SPDX-License-Identifier: Apache-2.0
//
// Keeps a page's images in the device's memory from one stage to the next, so that they need not be
// sent again. When memory is short, those used longest ago make room for a new one.

#ifndef TESSOCL_IMAGE_KEPT_IMAGES_H_
#define TESSOCL_IMAGE_KEPT_IMAGES_H_

#include <atomic>
#include <list>
#include <memory>
#include <mutex>

#include "runtime/lane.h"

namespace tessocl {

// Any thread may call any function.
class KeptImages {
 public:
  // It counts against the limit for as long as it lives.
  struct Memory {
    ~Memory() { *used -= capacity; }

    std::shared_ptr<std::atomic<size_t>> used;
    size_t capacity = 0;
    Buffer buffer;
  };
  using MemoryPtr = std::shared_ptr<Memory>;

  explicit KeptImages(size_t max_bytes) : max_bytes_(max_bytes) {}

  // Null unless it is there, with that size.
  MemoryPtr Find(uint64_t page, uint32_t number, size_t bytes);
  // Memory to fill. Null if there is no room.
  MemoryPtr Take(Lane& lane, size_t bytes);
  // Once every command that fills it has ended well.
  void Keep(uint64_t page, uint32_t number, size_t bytes, MemoryPtr memory);
  void Forget(uint64_t page);

 private:
  struct Image {
    uint64_t page;  // 0 once it is forgotten.
    uint32_t number;
    size_t bytes;
    MemoryPtr memory;
  };

  const size_t max_bytes_;
  const std::shared_ptr<std::atomic<size_t>> used_ = std::make_shared<std::atomic<size_t>>(0);
  std::mutex mutex_;
  std::list<Image> images_;  // The last used first, and the forgotten last.
};

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_KEPT_IMAGES_H_
