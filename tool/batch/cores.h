// SPDX-License-Identifier: Apache-2.0
//
// Divides the cores among the files that are being read.
//
// A file gets one core, which wastes least, unless it is so long that it would still be running
// when all the files after it are done. A file starts as soon as one core is free, even if it is to
// have several, so no core idles while it waits.

#ifndef TESSOCL_TOOL_BATCH_CORES_H_
#define TESSOCL_TOOL_BATCH_CORES_H_

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>

namespace tessocl::batch {

class Cores {
 public:
  Cores(int count, uint64_t files) : count_(count), files_left_(files) {}

  // One file's share of the cores. Each file has a Share, whether or not it comes to be read.
  class Share {
   public:
    // Only a few files at a time are opened before their turn, since each takes memory.
    explicit Share(Cores& cores) : cores_(cores) {
      std::unique_lock lock(cores_.mutex_);
      cores_.room_.wait(lock, [&] { return cores_.waiting_ < cores_.count_ + kSpareWaiting; });
      ++cores_.waiting_;
    }

    ~Share() {
      Keep(0);
      const std::lock_guard lock(cores_.mutex_);
      if (threads_ == 0) {
        StopWaiting();
      }
    }

    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;

    void Await(uint64_t pages) {
      std::unique_lock lock(cores_.mutex_);
      std::condition_variable turn;
      cores_.queue_.push_back(&turn);
      turn.wait(lock,
                [&] { return cores_.queue_.front() == &turn && cores_.held_ < cores_.count_; });
      cores_.queue_.pop_front();
      const uint64_t files = cores_.files_left_;
      StopWaiting();
      // Twice what would do if all pages cost the same.
      held_ = std::min({(2 * pages * cores_.count_ + files - 1) / files, pages, cores_.count_});
      // The last files spread their lines over the cores that are about to be free.
      threads_ = std::max(held_, cores_.count_ / files);
      cores_.held_ += held_;
      cores_.CallNext();
    }

    // How many pages the file may work on at once, and how many threads it may have.
    uint64_t held() const { return held_; }
    uint64_t threads() const { return threads_; }

    void Keep(uint64_t most) {
      if (most < held_) {
        const std::lock_guard lock(cores_.mutex_);
        cores_.held_ -= held_ - most;
        held_ = most;
        cores_.CallNext();
      }
    }

   private:
    void StopWaiting() {
      --cores_.files_left_;
      --cores_.waiting_;
      cores_.room_.notify_one();
    }

    Cores& cores_;
    uint64_t held_ = 0;
    uint64_t threads_ = 0;
  };

 private:
  void CallNext() {
    if (!queue_.empty() && held_ < count_) {
      queue_.front()->notify_one();
    }
  }

  static constexpr uint64_t kSpareWaiting = 2;

  const uint64_t count_;
  std::mutex mutex_;
  std::deque<std::condition_variable*> queue_;
  std::condition_variable room_;
  uint64_t files_left_;
  uint64_t waiting_ = 0;
  uint64_t held_ = 0;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_CORES_H_
