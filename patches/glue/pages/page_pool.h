// SPDX-License-Identifier: Apache-2.0
//
// The threads that work on a document's pages ahead of Tesseract's loop, each with an API object of
// its own. The caller's thread takes the finished pages from them in order.

#ifndef TESSOCL_GLUE_PAGES_PAGE_POOL_H_
#define TESSOCL_GLUE_PAGES_PAGE_POOL_H_

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "base/core_turns.h"
#include "base/exit_permit.h"
#include "base/pix_ptr.h"
#include "base/reservation.h"
#include "pages/page_log.h"
#include "pages/page_renderers.h"
#include "pages/page_source.h"

namespace tessocl::glue {

// How far a thread has come with a page.
struct Page {
  enum class Progress {
    kLeft,  // It was not begun, and is for the caller at its turn.
    kUnread,
    kUnreadable,
    kRead,  // `pix` is there, but processing failed.
    kRendered
  };

  size_t index = 0;
  Progress progress = Progress::kLeft;
  std::optional<FileStamp> stamp;
  PagePlace next_place;
  PixPtr pix;
  bool guessed = false;  // Leptonica must read the file in its turn, and give that image.
  PageLog reading;
  PageLog processing;
  std::list<Rendering> renderings;
  tesseract::TessBaseAPI* api = nullptr;
  ExitPermit exit_permit;
};

class PagePool {
 public:
  // Each thread calls `make_api` once, and ends if that fails. For each of its pages, `weigh` gives
  // the memory that it may take, or 0 to leave it. Once there is that much, `work` fills it in.
  struct Job {
    uint64_t api_bytes;
    std::function<std::unique_ptr<tesseract::TessBaseAPI>()> make_api;
    std::function<uint64_t(Page&)> weigh;
    std::function<void(Page&)> work;
  };

  // Page 0 is the caller's, as are those from `end` on. At most `threads` compute at once. The
  // `standby` threads are added once a page has had to wait for a device.
  PagePool(size_t end, int threads, int standby, Job job);
  ~PagePool();
  PagePool(const PagePool&) = delete;
  PagePool& operator=(const PagePool&) = delete;

  // Drops the present page, and waits until the next is finished or has crashed. Null if no thread
  // has begun it: it is then the caller's.
  Page* Next();
  // The caller does the page that Next gave after all.
  void TakeOver();

  // The caller needs a turn for a page of its own.
  CoreTurns& turns() { return turns_; }
  // The threads that one page may use at present.
  const std::atomic<int>* share() const { return &share_; }

 private:
  struct Slot : Page {
    bool finished = false;
    size_t bytes = 0;
  };

  struct Worker {
    std::thread thread;
    std::shared_ptr<Slot> slot;
    bool ended = false;
  };

  void StartWorker();
  void Run(Worker& worker);
  std::shared_ptr<Slot> Claim(Worker& worker);
  bool Admit(uint64_t bytes, Reservation* memory);
  void Finish(Slot& slot);
  void UpdateShare();
  bool Full() const;

  const int threads_;
  int standby_;
  const Job job_;
  CoreTurns turns_;
  std::atomic<int> share_{1};
  Reservation apis_memory_;

  std::mutex mutex_;
  std::condition_variable caller_wakes_;
  std::condition_variable workers_wake_;
  size_t end_;
  size_t claimed_ = 1;
  std::deque<std::shared_ptr<Slot>> window_;  // In order, from the caller's present page on.
  size_t window_bytes_ = 0;
  size_t finished_ = 0;
  int running_ = 0;
  int waiting_ = 0;  // Those of the running that wait for memory.
  int workers_left_ = 0;
  bool caller_works_ = true;
  bool caller_holds_front_ = false;
  bool caller_replaced_ = false;
  std::list<Worker> workers_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGES_PAGE_POOL_H_
