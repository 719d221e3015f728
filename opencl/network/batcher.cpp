// SPDX-License-Identifier: Apache-2.0

#include "network/batcher.h"

#include <utility>

namespace tessocl {
namespace {

// A few pages fill any device. More would only make their callers wait, and leave lanes idle.
constexpr size_t kEnoughLines = 256;

}  // namespace

Batcher::Batcher(size_t lanes, Work work) : work_(std::move(work)), free_lanes_(lanes) {}

std::vector<Batcher::Request*> Batcher::TakeWith(const Request& first) {
  std::vector<Request*> taken;
  size_t lines = 0;
  waiting_.remove_if([&](Request* request) {
    request->taken = lines < kEnoughLines && request->model->identity() == first.model->identity();
    if (request->taken) {
      taken.push_back(request);
      lines += request->lines.size();
    }
    return request->taken;
  });
  return taken;
}

void Batcher::Run(const ModelPtr& model, Lines lines) {
  Request own = {model.get(), std::move(lines)};
  std::unique_lock lock(mutex_);
  waiting_.push_back(&own);
  ++pending_calls_;
  // The longest waiting goes first, so that no model starves.
  changed_.wait(lock, [&] {
    return own.ended || (!own.taken && free_lanes_ > 0 && waiting_.front() == &own);
  });
  if (!own.ended) {
    const std::vector<Request*> taken = TakeWith(own);
    --free_lanes_;
    ++batches_;
    changed_.notify_all();
    lock.unlock();
    std::exception_ptr error;
    try {
      Lines all;
      for (const Request* request : taken) {
        all.insert(all.end(), request->lines.begin(), request->lines.end());
      }
      work_(model, std::move(all));
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    ++free_lanes_;
    for (Request* request : taken) {
      request->ended = true;
      request->error = error;
    }
    changed_.notify_all();
  }
  --pending_calls_;
  if (own.error) {
    std::rethrow_exception(own.error);
  }
}

}  // namespace tessocl
