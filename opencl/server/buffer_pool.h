// SPDX-License-Identifier: Apache-2.0
//
// The memory of the calls in progress. It is reused, since faulting fresh pages in costs more than
// filling them.

#ifndef TESSOCL_SERVER_BUFFER_POOL_H_
#define TESSOCL_SERVER_BUFFER_POOL_H_

#include <condition_variable>
#include <cstddef>
#include <cstdlib>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/bytes.h"

namespace tessocl {

class BufferPool {
  struct Block {
    std::unique_ptr<char, decltype(&std::free)> data{nullptr, &std::free};
    size_t size = 0;
  };

 public:
  // Pieces of the given sizes, with undefined content. Throws Declined if there is no room for
  // them, even after a wait.
  class Lease {
   public:
    Lease(BufferPool& pool, const std::vector<size_t>& sizes);
    ~Lease();
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    // An empty piece is null.
    const std::vector<MutableBytes>& pieces() const { return pieces_; }

   private:
    BufferPool& pool_;
    std::vector<MutableBytes> pieces_;
    // A list of one, so that giving it back cannot fail.
    std::list<Block> block_;
  };

  // Holds at most `limit` bytes, and keeps at most a quarter of that while they are not leased.
  BufferPool(size_t limit, double wait_seconds) : limit_(limit), wait_seconds_(wait_seconds) {}

 private:
  std::list<Block> Take(size_t bytes);
  void GiveBack(std::list<Block>& block);
  void TrimIdle();

  size_t limit_;
  double wait_seconds_;
  std::mutex mutex_;
  std::condition_variable given_back_;
  std::list<Block> idle_;  // The last used first.
  size_t idle_bytes_ = 0;
  size_t leased_bytes_ = 0;
};

}  // namespace tessocl

#endif  // TESSOCL_SERVER_BUFFER_POOL_H_
