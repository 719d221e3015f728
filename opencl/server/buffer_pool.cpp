// SPDX-License-Identifier: Apache-2.0

#include "server/buffer_pool.h"

#include <algorithm>
#include <chrono>

#include "runtime/errors.h"
#include "server/protocol.h"

namespace tessocl {
namespace {

constexpr size_t kSmallestBlock = size_t{1} << 20;
constexpr size_t kAlignment = 4;

// Few sizes make reuse likely. The pages beyond a call's need are not touched.
size_t BlockSize(size_t bytes) {
  size_t size = kSmallestBlock;
  while (size < bytes) {
    size *= 2;
  }
  return size;
}

}  // namespace

BufferPool::Lease::Lease(BufferPool& pool, const std::vector<size_t>& sizes)
    : pool_(pool), pieces_(sizes.size()) {
  size_t total = 0;
  for (const size_t size : sizes) {
    if (size > protocol::kMaxCallBytes - total) {
      throw Declined("the call is too large for a server");
    }
    total += RoundUp(size, kAlignment);
  }
  block_ = pool_.Take(total);
  char* next = block_.front().data.get();
  for (size_t i = 0; i < sizes.size(); ++i) {
    pieces_[i] = {sizes[i] == 0 ? nullptr : next, sizes[i]};
    next += RoundUp(sizes[i], kAlignment);
  }
}

BufferPool::Lease::~Lease() {
  pool_.GiveBack(block_);
}

std::list<BufferPool::Block> BufferPool::Take(size_t bytes) {
  const size_t size = std::min(BlockSize(bytes), limit_);
  std::unique_lock lock(mutex_);
  if (size < bytes || !given_back_.wait_for(lock, std::chrono::duration<double>(wait_seconds_),
                                            [&] { return size <= limit_ - leased_bytes_; })) {
    throw Declined("the server has no memory left for the call");
  }
  std::list<Block> taken;
  const auto fitting = std::find_if(idle_.begin(), idle_.end(),
                                    [&](const Block& block) { return block.size == size; });
  if (fitting != idle_.end()) {
    taken.splice(taken.end(), idle_, fitting);
    idle_bytes_ -= size;
  } else {
    Block& block = taken.emplace_back();
    block.data.reset(static_cast<char*>(std::malloc(size)));
    block.size = size;
    if (!block.data) {
      throw Declined("the server's host has no memory left for the call");
    }
  }
  leased_bytes_ += size;
  TrimIdle();
  return taken;
}

void BufferPool::GiveBack(std::list<Block>& block) {
  const std::lock_guard lock(mutex_);
  leased_bytes_ -= block.front().size;
  idle_bytes_ += block.front().size;
  idle_.splice(idle_.begin(), block);
  TrimIdle();
  given_back_.notify_all();
}

void BufferPool::TrimIdle() {
  while (idle_bytes_ > std::min(limit_ / 4, limit_ - leased_bytes_)) {
    idle_bytes_ -= idle_.back().size;
    idle_.pop_back();
  }
}

}  // namespace tessocl
