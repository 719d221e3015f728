// SPDX-License-Identifier: Apache-2.0

#include "runtime/watch.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "runtime/errors.h"
#include "runtime/os.h"
#include "runtime/per_process.h"

namespace tessocl {
namespace {

// The wait counts ticks rather than reading a clock, so a suspended process loses only one.
constexpr std::chrono::duration<double> kTick(0.1);
// Drivers set up state for each new thread, so a thread waits this long for more work.
constexpr std::chrono::seconds kLinger(2);

struct Worker {
  std::mutex mutex;
  std::condition_variable changed;
  std::function<void()> work;
  bool busy = false;
  std::atomic<bool> abandoned = false;
  std::atomic<bool> in_callers_memory = false;
  double idle_seconds = 0;
  // Offered to the caller, which clears it as it begins.
  const std::function<void()>* errand = nullptr;
  bool on_errand = false;
  std::exception_ptr error;
};

using WorkerPtr = std::shared_ptr<Worker>;

class IdleWorkers {
 public:
  void Add(WorkerPtr worker) {
    const std::lock_guard lock(mutex_);
    workers_.push_back(std::move(worker));
  }

  // Null if there is none.
  WorkerPtr Take() {
    const std::lock_guard lock(mutex_);
    WorkerPtr worker;
    if (!workers_.empty()) {
      worker = std::move(workers_.back());
      workers_.pop_back();
    }
    return worker;
  }

  // False if a caller has the worker.
  bool Retire(const WorkerPtr& worker) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find(workers_.begin(), workers_.end(), worker);
    if (found == workers_.end()) {
      return false;
    }
    workers_.erase(found);
    return true;
  }

 private:
  std::mutex mutex_;
  std::vector<WorkerPtr> workers_;
};

thread_local const WorkerPtr* this_worker = nullptr;

std::exception_ptr Attempt(const std::function<void()>& work) {
  try {
    work();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

void Serve(const WorkerPtr& worker) {
  this_worker = &worker;
  std::unique_lock lock(worker->mutex);
  while (!worker->abandoned || worker->busy) {
    if (worker->changed.wait_for(lock, kLinger, [&] { return worker->busy; })) {
      lock.unlock();
      // What the work owns may hold driver objects; they go here, while the caller still watches.
      std::exception_ptr error = Attempt(std::exchange(worker->work, nullptr));
      lock.lock();
      worker->error = std::move(error);
      worker->busy = false;
      worker->changed.notify_all();
    } else if (PerProcess<IdleWorkers>().Retire(worker)) {
      break;
    }
  }
  this_worker = nullptr;
}

void RunErrand(Worker& worker, std::unique_lock<std::mutex>& lock) {
  const std::function<void()>& errand = *std::exchange(worker.errand, nullptr);
  worker.on_errand = true;
  lock.unlock();
  errand();
  lock.lock();
  worker.on_errand = false;
  worker.changed.notify_all();
}

WorkerPtr Hire() {
  WorkerPtr worker = PerProcess<IdleWorkers>().Take();
  if (!worker) {
    worker = std::make_shared<Worker>();
    os::StartThread([worker] { Serve(worker); });
  }
  return worker;
}

}  // namespace

void RunWatched(double seconds, std::function<void()> work) {
  const WorkerPtr worker = Hire();
  std::unique_lock lock(worker->mutex);
  worker->work = std::move(work);
  worker->busy = true;
  worker->idle_seconds = 0;
  worker->changed.notify_all();
  const auto called = [&] { return !worker->busy || worker->errand != nullptr; };
  while (worker->busy) {
    if (worker->errand != nullptr) {
      RunErrand(*worker, lock);
    } else if (!worker->changed.wait_for(lock, kTick, called) && !worker->in_callers_memory &&
               (worker->idle_seconds += kTick.count()) >= seconds) {
      worker->abandoned = true;
      throw Stuck("the driver gave no answer for " + std::to_string(static_cast<int>(seconds)) +
                  " s");
    }
  }
  const std::exception_ptr error = std::exchange(worker->error, nullptr);
  lock.unlock();
  PerProcess<IdleWorkers>().Add(worker);
  if (error) {
    std::rethrow_exception(error);
  }
}

void NoteProgress() {
  WithCallersMemory([] {});
}

void WithCallersMemory(const std::function<void()>& access) {
  Worker& worker = **this_worker;
  std::unique_lock lock(worker.mutex);
  if (worker.abandoned) {
    throw Stuck("the caller has given up");
  }
  worker.idle_seconds = 0;
  worker.in_callers_memory = true;
  lock.unlock();
  const std::exception_ptr error = Attempt(access);
  worker.in_callers_memory = false;
  if (error) {
    std::rethrow_exception(error);
  }
}

void ShareWithCaller(const std::function<void()>& errand, const std::function<void()>& work) {
  Worker& worker = **this_worker;
  std::unique_lock lock(worker.mutex);
  worker.errand = &errand;
  lock.unlock();
  worker.changed.notify_all();
  const std::exception_ptr error = Attempt(work);
  lock.lock();
  const bool left = std::exchange(worker.errand, nullptr) != nullptr;
  worker.changed.wait(lock, [&] { return !worker.on_errand; });
  lock.unlock();
  if (error) {
    std::rethrow_exception(error);
  }
  if (left) {
    WithCallersMemory(errand);
  }
}

void OnCallersThread(const std::function<void()>& errand) {
  Worker& worker = **this_worker;
  std::exception_ptr error;
  // Meanwhile the caller does not give up, so it is sure to come.
  WithCallersMemory([&] {
    ShareWithCaller([&] { error = Attempt(errand); },
                    [&] {
                      std::unique_lock lock(worker.mutex);
                      worker.changed.wait(lock, [&] { return worker.errand == nullptr; });
                    });
  });
  if (error) {
    std::rethrow_exception(error);
  }
}

std::function<bool()> AbandonmentTest() {
  return [worker = this_worker == nullptr ? nullptr : *this_worker] {
    return worker && worker->abandoned;
  };
}

}  // namespace tessocl
