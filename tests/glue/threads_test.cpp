// SPDX-License-Identifier: Apache-2.0

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <set>
#include <stdexcept>
#include <thread>
#include <vector>

#include "base/core_turns.h"
#include "base/parallel_for.h"
#include "common/settings.h"

namespace tessocl::glue {
namespace {

constexpr int kThreads = 4;

class Threads : public testing::Test {
 protected:
  void SetUp() override {
    setenv("TESSERACT_THREADS", std::to_string(kThreads).c_str(), 1);
    ASSERT_EQ(ProcessThreads(), kThreads);
  }
};

// Ends only if that many threads are in the loop at once. Returns the workers' numbers.
std::set<int> Meet(int threads) {
  std::mutex mutex;
  std::set<int> workers;
  std::atomic<int> arrived{0};
  ParallelFor(threads, kThreads, [&](size_t /*index*/, int worker) {
    for (++arrived; arrived < threads;) {
      std::this_thread::yield();
    }
    const std::lock_guard lock(mutex);
    workers.insert(worker);
  });
  return workers;
}

bool RunsAlone() {
  std::atomic<bool> alone{true};
  const std::thread::id caller = std::this_thread::get_id();
  ParallelFor(50, kThreads, [&](size_t /*index*/, int /*worker*/) {
    std::this_thread::yield();
    if (std::this_thread::get_id() != caller) {
      alone = false;
    }
  });
  return alone;
}

TEST_F(Threads, ReadsTheVariableAsPeopleTypeIt) {
  const std::vector<std::pair<const char*, int>> cases = {
      {"3", 3},  {" 12\r\n", 12}, {"\"2\"", 2}, {"", 0},        {"0", 0},
      {"-2", 0}, {"four", 0},     {"2x", 0},    {"5000", 1024}, {"99999999999", 0}};
  for (const auto& [text, threads] : cases) {
    setenv("TESSERACT_THREADS", text, 1);
    EXPECT_EQ(Settings::FromEnvironment().threads, threads) << text;
  }
}

TEST_F(Threads, VisitsEachIndexOnce) {
  for (const size_t count : {0, 1, 2, 1000}) {
    std::vector<int> visits(count);
    ParallelFor(count, kThreads, [&](size_t index, int /*worker*/) { ++visits[index]; });
    EXPECT_EQ(visits, std::vector<int>(count, 1));
  }
}

TEST_F(Threads, NumbersItsWorkers) {
  EXPECT_EQ(Meet(kThreads), (std::set<int>{0, 1, 2, 3}));
}

TEST_F(Threads, ThrowsWhatTheBodyThrowsAndKeepsItsHelpers) {
  const auto fail = [](size_t /*index*/, int /*worker*/) { throw std::range_error("body"); };
  EXPECT_THROW(ParallelFor(100, kThreads, fail), std::range_error);
  EXPECT_EQ(Meet(kThreads).size(), kThreads);
}

TEST_F(Threads, FollowsAShareThatChanges) {
  std::atomic<int> threads{1};
  {
    const ThreadShare share(&threads);
    EXPECT_TRUE(RunsAlone());
    EXPECT_FALSE(OpenMpIsWelcome());
    threads = 2;
    EXPECT_EQ(Meet(2).size(), 2);
  }
  EXPECT_EQ(PageThreads(), kThreads);
}

TEST_F(Threads, ALoopInALoopStartsNone) {
  ParallelFor(2, 2, [](size_t /*index*/, int /*worker*/) { EXPECT_TRUE(RunsAlone()); });
}

TEST_F(Threads, AForkedChildHasThreadsButNoOpenMp) {
  Meet(kThreads);
  ASSERT_TRUE(OpenMpIsWelcome());
  const pid_t child = fork();
  if (child == 0) {
    std::_Exit(Meet(kThreads).size() == kThreads && !OpenMpIsWelcome() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(CoreTurns, NoMoreThreadsComputeThanThereAreCores) {
  CoreTurns turns(2);
  std::atomic<int> computing{0};
  std::atomic<int> most{0};
  std::atomic<int> begun{0};
  std::vector<std::thread> threads;
  for (size_t rank = 0; rank < 5; ++rank) {
    threads.emplace_back([&, rank] {
      const CoreTurns::Turn turn(turns, rank);
      ++begun;
      for (int step = 0; step < 20 || begun < 5; ++step) {
        const int now = ++computing;
        most = now > 2 ? now : most.load();
        std::this_thread::sleep_for(std::chrono::microseconds(100));
        --computing;
        CoreTurns::NoteWaiting(1);
        std::this_thread::sleep_for(std::chrono::microseconds(100));
        CoreTurns::NoteWaiting(0);
      }
    });
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
  EXPECT_EQ(most, 0);
  EXPECT_GT(turns.handovers(), 0U);
}

}  // namespace
}  // namespace tessocl::glue
