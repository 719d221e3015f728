// SPDX-License-Identifier: Apache-2.0
//
// Threads that work ahead on a document's pages, which the caller's thread takes in order.

#ifndef TESSOCL_GLUE_PAGE_POOL_H_
#define TESSOCL_GLUE_PAGE_POOL_H_

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "image_hooks.h"
#include "page_crash.h"
#include "page_log.h"
#include "page_renderers.h"
#include "page_source.h"

namespace tessocl::glue {

// How far a thread has come with a page.
struct Page {
  enum class Stage {
    kUnread,
    kUnreadable,
    kRead,        // `pix` is there, but processing failed.
    kRecognized,  // The results are in `api`, whose thread waits until the page is dropped.
    kRendered
  };

  size_t index = 0;
  Stage stage = Stage::kUnread;
  PagePlace next_place;
  PixPtr pix;
  PageLog reading;
  PageLog processing;
  std::vector<Rendering> renderings;
  tesseract::TessBaseAPI* api = nullptr;
  CrashGate crash;
};

class PagePool {
 public:
  // Each thread calls `make_api` once, and ends if that fails. `work` then fills in its pages.
  struct Job {
    std::function<std::unique_ptr<tesseract::TessBaseAPI>()> make_api;
    std::function<void(Page&)> work;
  };

  // Page 0 is the caller's, as are those from `end` on.
  PagePool(size_t end, int threads, Job job);
  ~PagePool();
  PagePool(const PagePool&) = delete;
  PagePool& operator=(const PagePool&) = delete;

  // Drops the present page, and waits until the next is finished or has crashed. Null if no thread
  // has begun it: it is then the caller's.
  Page* Next();

  // The threads that one page may use at present.
  const std::atomic<int>* share() const { return &share_; }

 private:
  struct Slot : Page {
    bool finished = false;
    bool dropped = false;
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
  void Finish(Slot& slot);
  void UpdateShare();
  bool Full() const;

  const int threads_;
  const Job job_;
  std::atomic<int> share_{1};

  std::mutex mutex_;
  std::condition_variable caller_wakes_;
  std::condition_variable workers_wake_;
  size_t end_;
  size_t claimed_ = 1;
  std::deque<std::shared_ptr<Slot>> window_;  // In order, from the caller's present page on.
  size_t window_bytes_ = 0;
  int running_ = 0;
  int lending_ = 0;
  bool caller_works_ = true;
  bool caller_replaced_ = false;
  std::list<Worker> workers_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGE_POOL_H_
