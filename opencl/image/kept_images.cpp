// SPDX-License-Identifier: Apache-2.0

#include "image/kept_images.h"

#include <algorithm>
#include <utility>

namespace tessocl {

KeptImages::MemoryPtr KeptImages::Find(uint64_t page, uint32_t number, size_t bytes) {
  const std::lock_guard lock(mutex_);
  const auto found = std::find_if(images_.begin(), images_.end(), [&](const Image& image) {
    return image.page == page && image.number == number && image.bytes == bytes;
  });
  if (found == images_.end()) {
    return nullptr;
  }
  images_.splice(images_.begin(), images_, found);
  return found->memory;
}

KeptImages::MemoryPtr KeptImages::Take(Lane& lane, size_t bytes) {
  // Pages differ a little in size, and allocating takes longer than a stage.
  const size_t capacity = RoundUp(bytes + bytes / 8, 4096);
  if (capacity > std::min<uint64_t>(max_bytes_, lane.device().max_buffer_bytes)) {
    return nullptr;
  }
  std::unique_lock lock(mutex_);
  for (auto image = images_.begin(); image != images_.end(); ++image) {
    if (const MemoryPtr& spare = image->memory; image->page == 0 && spare.use_count() == 1 &&
                                                bytes <= spare->capacity &&
                                                spare->capacity <= 4 * capacity) {
      MemoryPtr memory = spare;
      images_.erase(image);
      return memory;
    }
  }
  for (; *used_ + capacity > max_bytes_; images_.pop_back()) {
    if (images_.empty()) {
      return nullptr;
    }
  }
  auto memory = std::make_shared<Memory>();
  memory->used = used_;
  *used_ += memory->capacity = capacity;
  lock.unlock();
  memory->buffer = lane.Allocate(capacity);
  return memory;
}

void KeptImages::Keep(uint64_t page, uint32_t number, size_t bytes, MemoryPtr memory) {
  const std::lock_guard lock(mutex_);
  images_.push_front({page, number, bytes, std::move(memory)});
}

void KeptImages::Forget(uint64_t page) {
  const std::lock_guard lock(mutex_);
  for (Image& image : images_) {
    image.page = image.page == page ? 0 : image.page;
  }
  images_.sort([](const Image& a, const Image& b) { return a.page != 0 && b.page == 0; });
}

}  // namespace tessocl
