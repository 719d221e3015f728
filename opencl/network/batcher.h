// SPDX-License-Identifier: Apache-2.0
//
// Joins the lines that several threads want to run through the same model into one batch.
//
// Only so many batches, `lanes`, may run at once. The batcher has no thread of its own, and never
// waits for more work: a caller whose batch can start takes along all the lines that have queued up
// for its model.

#ifndef TESSOCL_NETWORK_BATCHER_H_
#define TESSOCL_NETWORK_BATCHER_H_

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <list>
#include <mutex>
#include <vector>

#include "network/model.h"

namespace tessocl {

class Batcher {
 public:
  using Lines = std::vector<NetworkLine*>;
  using Work = std::function<void(const ModelPtr& model, Lines lines)>;

  // At most `lanes` threads are in `work` at a time.
  Batcher(size_t lanes, Work work);

  // Returns once `work` has had the lines, and throws what it threw.
  void Run(const ModelPtr& model, Lines lines);

  // How often `work` was called, and how many calls of Run are under way.
  size_t batches() const { return batches_; }
  size_t pending_calls() const { return pending_calls_; }

 private:
  struct Request {
    const Model* model;
    Lines lines;
    bool taken = false;
    bool ended = false;
    std::exception_ptr error = nullptr;
  };

  std::vector<Request*> TakeWith(const Request& first);

  const Work work_;
  std::mutex mutex_;
  std::condition_variable changed_;
  size_t free_lanes_;
  std::list<Request*> waiting_;
  std::atomic<size_t> batches_ = 0;
  std::atomic<size_t> pending_calls_ = 0;
};

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_BATCHER_H_
