// SPDX-License-Identifier: Apache-2.0

#include "pages/page_pool.h"

#include <tesseract/baseapi.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <system_error>
#include <utility>

#include "base/freed_memory.h"
#include "base/parallel_for.h"
#include "base/system.h"
#include "common/resources.h"
#include "pages/page_clone.h"

namespace tessocl::glue {
namespace {

// For finished pages that wait behind a slow one: tens of pages of hOCR, or a few of PDF.
constexpr size_t kWindowBytesPerThread = 4 << 20;
// Pages end out of order even if none is slow, and a PDF's page may be larger than that.
constexpr size_t kLeastWindowPagesPerThread = 2;
// Large pages leave holes in the threads' heaps. Returning them more often costs time.
constexpr size_t kPagesPerThreadBetweenTrims = 16;

constexpr int kDescriptorsPerThread = 3;
constexpr uint64_t kSmallPageBytes = uint64_t{64} << 20;

// A crashed thread can't use a condition variable, so the caller looks for it this often.
constexpr std::chrono::milliseconds kCrashCheck{100};

size_t BytesOf(const Page& page) {
  size_t bytes = sizeof(page) + page.reading.bytes() + page.processing.bytes();
  if (page.pix) {
    bytes += size_t{4} * pixGetWpl(page.pix.get()) * pixGetHeight(page.pix.get());
  }
  for (const Rendering& rendering : page.renderings) {
    bytes += rendering.bytes();
  }
  return bytes;
}

}  // namespace

PagePool::PagePool(size_t end, int threads, int standby, Job job)
    : threads_(threads), standby_(standby), job_(std::move(job)), turns_(threads), end_(end) {
  const std::lock_guard lock(mutex_);
  // Threads whose pages would never find room are not started.
  const int wanted = static_cast<int>(std::min<size_t>(threads + standby, end));
  workers_left_ =
      std::min(SpareDescriptors(kDescriptorsPerThread * (wanted + 1)) / kDescriptorsPerThread - 1,
               Reservation().Add(wanted, job_.api_bytes + kSmallPageBytes));
  for (size_t i = 1; i < std::min<size_t>(threads, end); ++i) {
    StartWorker();
  }
  UpdateShare();
}

PagePool::~PagePool() {
  std::unique_lock lock(mutex_);
  end_ = 0;
  workers_wake_.notify_all();
  const auto stopped = [](const Worker& worker) {
    return worker.ended || (worker.slot && worker.slot->exit_permit.awaited());
  };
  while (!std::all_of(workers_.begin(), workers_.end(), stopped)) {
    caller_wakes_.wait_for(lock, kCrashCheck);
  }
  lock.unlock();
  for (Worker& worker : workers_) {
    if (worker.ended) {
      worker.thread.join();
    } else {
      worker.slot->exit_permit.Withhold();
      ReleaseDictionaries(*worker.slot->api);
      worker.thread.detach();
    }
  }
}

Page* PagePool::Next() {
  std::shared_ptr<Slot> last;  // Freed outside the lock.
  std::unique_lock lock(mutex_);
  if (std::exchange(caller_holds_front_, false)) {
    last = std::move(window_.front());
    window_.pop_front();
    window_bytes_ -= last->bytes;
    workers_wake_.notify_all();
  }
  caller_works_ = window_.empty();
  claimed_ += caller_works_ ? 1 : 0;
  for (; standby_ > 0 && turns_.device_was_awaited() && claimed_ < end_; --standby_) {
    StartWorker();
  }
  UpdateShare();
  if (caller_works_) {
    return nullptr;
  }
  caller_holds_front_ = true;
  // From here on the caller mostly waits.
  if (!std::exchange(caller_replaced_, true) && claimed_ < end_) {
    StartWorker();
  }
  Slot& slot = *window_.front();
  const auto crashed = [](const std::shared_ptr<Slot>& other) {
    return other->exit_permit.awaited();
  };
  while (!slot.finished && !slot.exit_permit.awaited()) {
    caller_wakes_.wait_for(lock, kCrashCheck);
    // A later page that has crashed gives no memory back to those before it.
    if (waiting_ > 0 && std::any_of(window_.begin(), window_.end(), crashed)) {
      end_ = 0;
      workers_wake_.notify_all();
    }
  }
  return &slot;
}

void PagePool::TakeOver() {
  const std::lock_guard lock(mutex_);
  caller_works_ = true;
  UpdateShare();
}

void PagePool::StartWorker() {
  if (workers_left_-- <= 0 || apis_memory_.Add(1, job_.api_bytes) == 0) {
    return;
  }
  Worker& worker = workers_.emplace_back();
  try {
    worker.thread = std::thread([this, &worker] {
      Run(worker);
      const std::lock_guard lock(mutex_);
      worker.ended = true;
      caller_wakes_.notify_one();
    });
  } catch (const std::system_error&) {
    workers_.pop_back();
  }
}

// After an exception, such as for want of memory, the caller does the page and meets the same
// exception or none.
void PagePool::Run(Worker& worker) {
  const ThreadShare share(&share_);
  std::shared_ptr<Slot> slot;
  try {
    std::optional<CoreTurns::Turn> turn(std::in_place, turns_, 0);
    const std::unique_ptr<tesseract::TessBaseAPI> api = job_.make_api();
    turn.reset();
    while (api && (slot = Claim(worker))) {
      slot->api = api.get();
      Reservation memory;
      if (const uint64_t bytes = job_.weigh(*slot); bytes > 0 && Admit(bytes, &memory)) {
        turn.emplace(turns_, slot->index);
        const ExitPermit::Scope scope(&slot->exit_permit);
        job_.work(*slot);
      }
      api->Clear();
      turn.reset();
      memory.Release();
      const bool trims = (slot->index + 1) % (kPagesPerThreadBetweenTrims * threads_) == 0;
      Finish(*std::exchange(slot, nullptr));
      if (trims && InCommand() && threads_ > 1) {
        ReturnFreedMemory();
      }
    }
  } catch (const std::exception&) {
    if (slot) {
      Finish(*slot);
    }
  }
}

std::shared_ptr<PagePool::Slot> PagePool::Claim(Worker& worker) {
  auto slot = std::make_shared<Slot>();
  std::unique_lock lock(mutex_);
  worker.slot = nullptr;
  workers_wake_.wait(lock, [this] { return claimed_ >= end_ || !Full(); });
  if (claimed_ >= end_) {
    return nullptr;
  }
  window_.push_back(slot);
  slot->index = claimed_++;
  worker.slot = slot;
  ++running_;
  UpdateShare();
  return slot;
}

// Waits for room, as long as another page will give some back.
bool PagePool::Admit(uint64_t bytes, Reservation* memory) {
  while (true) {
    std::unique_lock lock(mutex_);
    const size_t finished = finished_;
    lock.unlock();
    if (memory->Add(1, bytes) > 0) {
      return true;
    }
    ReturnFreedMemory();
    lock.lock();
    if (finished_ == finished && running_ - waiting_ == 1) {
      return false;
    }
    ++waiting_;
    UpdateShare();
    workers_wake_.wait(lock, [&] { return finished_ != finished || end_ == 0; });
    --waiting_;
    UpdateShare();
    if (end_ == 0) {
      return false;
    }
  }
}

void PagePool::Finish(Slot& slot) {
  const std::lock_guard lock(mutex_);
  slot.finished = true;
  slot.bytes = BytesOf(slot);
  window_bytes_ += slot.bytes;
  if (slot.progress != Page::Progress::kLeft && slot.progress != Page::Progress::kRendered) {
    end_ = 0;  // The document most likely ends there.
  }
  --running_;
  ++finished_;
  UpdateShare();
  caller_wakes_.notify_one();
  workers_wake_.notify_all();
}

// Pages divide the threads among them, so the last ones, and one that the others wait for, get
// more.
void PagePool::UpdateShare() {
  const size_t startable = claimed_ >= end_ || Full() ? 0 : end_ - claimed_;
  const size_t threads_pages =
      waiting_ > 0 ? running_ - waiting_ : std::min(running_ + startable, workers_.size());
  share_ = threads_ / std::max(static_cast<int>(threads_pages) + (caller_works_ ? 1 : 0), 1);
}

bool PagePool::Full() const {
  const size_t threads = std::max<size_t>(threads_, workers_.size());
  return window_.size() >= kLeastWindowPagesPerThread * threads &&
         window_bytes_ >= kWindowBytesPerThread * threads;
}

}  // namespace tessocl::glue
