// SPDX-License-Identifier: Apache-2.0

#include "runtime/watch.h"

#include <cfenv>
#include <chrono>
#include <csignal>
#include <future>
#include <memory>
#include <thread>

#include "runtime/errors.h"
#include "runtime/scratch.h"

namespace tessocl {
namespace {

constexpr double kAmple = 600;

TEST(Watch, HandsOnResultsAndExceptions) {
  int result = 0;
  EXPECT_THROW(RunWatched(kAmple, [] { throw Declined("no"); }), Declined);
  RunWatched(kAmple, [&] { result = 7; });
  EXPECT_EQ(result, 7);
}

TEST(Watch, ReleasesWhatTheWorkOwnsBeforeItReturns) {
  auto owned = std::make_shared<int>();
  const std::weak_ptr<int> observer = owned;
  RunWatched(kAmple, [kept = std::move(owned)] {});
  EXPECT_TRUE(observer.expired());
}

TEST(Watch, WorkThatWakesUpLateCannotTouchTheCallersMemory) {
  std::promise<void> wake;
  const auto touched = std::make_shared<std::promise<bool>>();
  const auto work = [woken = wake.get_future().share(), touched] {
    woken.wait();
    try {
      WithCallersMemory([&] { touched->set_value(true); });
    } catch (const Stuck&) {
      touched->set_value(false);
    }
  };
  EXPECT_THROW(RunWatched(0.1, work), Stuck);
  EXPECT_NO_THROW(RunWatched(kAmple, NoteProgress));
  wake.set_value();
  EXPECT_FALSE(touched->get_future().get());
}

TEST(Watch, TheCallerRunsAnErrandWhileTheWorkGoesOn) {
  std::promise<std::thread::id> runner;
  std::future<std::thread::id> ran = runner.get_future();
  RunWatched(kAmple, [&] {
    ShareWithCaller([&] { runner.set_value(std::this_thread::get_id()); }, [&] { ran.wait(); });
  });
  EXPECT_EQ(ran.get(), std::this_thread::get_id());
}

TEST(Watch, AnErrandRunsOnceAndNeverOutlastsItsWork) {
  for (int round = 0; round < 1000; ++round) {
    int runs = 0;
    RunWatched(kAmple, [&] { ShareWithCaller([&] { ++runs; }, [] {}); });
    ASSERT_EQ(runs, 1);
  }
  std::promise<void> begun;
  const std::future<void> has_begun = begun.get_future();
  bool ended = false;
  RunWatched(kAmple, [&] {
    const auto errand = [&] {
      begun.set_value();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      ended = true;
    };
    const auto fail = [&] {
      has_begun.wait();
      throw Declined("no");
    };
    EXPECT_THROW(ShareWithCaller(errand, fail), Declined);
    EXPECT_TRUE(ended);
  });
}

TEST(Watch, ProgressPutsOffTheTimeout) {
  const auto work = [] {
    for (int step = 0; step < 400; ++step) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      NoteProgress();
    }
  };
  EXPECT_NO_THROW(RunWatched(3, work));
}

TEST(Watch, WorkHasNeitherTheCallersFloatingPointStateNorItsSignals) {
  // In a child, so that the thread is a new one.
  EXPECT_EQ(StatusOf(StartChild([] {
              bool clean = false;
              std::fesetround(FE_UPWARD);
              RunWatched(kAmple, [&] {
                const volatile float zero = 0;
                sigset_t blocked;
                pthread_sigmask(SIG_SETMASK, nullptr, &blocked);
                clean = 1 / zero > 0 && std::fegetround() == FE_TONEAREST &&
                        sigismember(&blocked, SIGINT) == 1;
              });
              return clean && std::fegetround() == FE_UPWARD;
            })),
            0);
}

TEST(Watch, AForkedChildDoesNotWaitForItsParentsThreads) {
  RunWatched(kAmple, [] {});
  EXPECT_EQ(StatusOf(StartChild([] {
              RunWatched(60, [] {});
              return true;
            })),
            0);
}

}  // namespace
}  // namespace tessocl
