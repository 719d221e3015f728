// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/lanes.h"

#include <algorithm>
#include <condition_variable>
#include <future>
#include <map>

namespace tessocl::batch {
namespace {

// Each step may start Poppler, which costs about as much as a third of a page.
constexpr size_t kLongestStep = 8;
constexpr size_t kWaitingStepsPerLane = 4;

class Race {
 public:
  Race(const PageReader& reader, const Lanes& lanes)
      : reader_(reader), lanes_(lanes), running_(lanes.count) {}

  void RunLane() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock,
                    [&] { return error_ || done_.size() < kWaitingStepsPerLane * lanes_.count; });
      const size_t left = reader_.document.pages() - next_;
      if (error_ || left == 0) {
        break;
      }
      const size_t step = lanes_.fixed_step != 0
                              ? lanes_.fixed_step
                              : std::clamp<size_t>(left / (2 * lanes_.count - 1), 1, kLongestStep);
      const PageRange range{next_, next_ + std::min(step, left)};
      next_ = range.end;
      try {
        lock.unlock();
        std::vector<PageReading> pages = reader_.Read(range);
        lock.lock();
        done_[range.first] = std::move(pages);
        HandOn(lock);
      } catch (...) {
        if (!lock.owns_lock()) {
          lock.lock();
        }
        if (!error_ || range.first < failed_at_) {
          error_ = std::current_exception();
          failed_at_ = range.first;
        }
      }
      changed_.notify_all();
    }
    lanes_.on_lanes_left(--running_);
  }

  void Rethrow() const {
    if (error_) {
      std::rethrow_exception(error_);
    }
  }

 private:
  // While one lane does this, the next step's number matches nothing for the others.
  void HandOn(std::unique_lock<std::mutex>& lock) {
    while (auto step = done_.extract(handed_on_)) {
      lock.unlock();
      lanes_.take(step.mapped());
      const size_t pages = std::exchange(step.mapped(), {}).size();
      lock.lock();
      handed_on_ += pages;
      changed_.notify_all();
    }
  }

  const PageReader& reader_;
  const Lanes& lanes_;
  std::mutex mutex_;
  std::condition_variable changed_;
  size_t running_;
  size_t next_ = 0;
  size_t handed_on_ = 0;
  std::map<size_t, std::vector<PageReading>> done_;
  std::exception_ptr error_;
  size_t failed_at_ = 0;
};

}  // namespace

void ReadInLanes(const PageReader& reader, const Lanes& lanes) {
  Race race(reader, lanes);
  {
    std::vector<std::future<void>> others;
    try {
      while (others.size() + 1 < lanes.count) {
        others.push_back(std::async(std::launch::async, [&] { race.RunLane(); }));
      }
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer lanes do the work.
    }
    race.RunLane();
  }
  race.Rethrow();
}

}  // namespace tessocl::batch
