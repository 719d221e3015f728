// SPDX-License-Identifier: Apache-2.0

#include "base/arena.h"

#include <atomic>
#include <cstdint>
#include <new>
#include <utility>

#include "common/huge_pages.h"

namespace tessocl::glue {
namespace {

constexpr size_t kAlignment = 8;
// An open arena holds so many shares that it can give each object one without an atomic operation.
constexpr size_t kOwnShares = SIZE_MAX / 2;

thread_local Arena* open_arena = nullptr;

}  // namespace

// The objects follow it.
struct alignas(kAlignment) Arena::Block {
  void Release(size_t count) {
    if (shares.fetch_sub(count, std::memory_order_acq_rel) == count) {
      ::operator delete(this);
    }
  }

  std::atomic<size_t> shares{kOwnShares};
};

// It stands before each object.
struct alignas(kAlignment) Arena::Prefix {
  Block* block;  // Null on the heap.
};

Arena::Arena(size_t objects, size_t bytes) : left_(bytes + objects * 2 * kAlignment) {
  block_ = new (::operator new(sizeof(Block) + left_)) Block;
  next_ = reinterpret_cast<char*>(block_ + 1);
  AdviseHugePages(next_, left_);
  outer_ = std::exchange(open_arena, this);
}

Arena::~Arena() {
  open_arena = outer_;
  block_->Release(kOwnShares - made_);
}

void* AllocateObject(size_t bytes) {
  const size_t whole = sizeof(Arena::Prefix) + (bytes + kAlignment - 1) / kAlignment * kAlignment;
  Arena* const arena = open_arena;
  if (arena == nullptr || arena->left_ < whole) {
    return new (::operator new(whole)) Arena::Prefix{nullptr} + 1;
  }
  ++arena->made_;
  arena->left_ -= whole;
  return new (std::exchange(arena->next_, arena->next_ + whole)) Arena::Prefix{arena->block_} + 1;
}

void FreeObject(void* object) noexcept {
  if (object != nullptr) {
    Arena::Prefix* const prefix = static_cast<Arena::Prefix*>(object) - 1;
    prefix->block != nullptr ? prefix->block->Release(1) : ::operator delete(prefix);
  }
}

}  // namespace tessocl::glue
