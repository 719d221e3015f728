// SPDX-License-Identifier: Apache-2.0

#include "runtime/crash_guard.h"

#include <array>
#include <csignal>
#include <vector>

#include "runtime/errors.h"
#include "runtime/scratch.h"

namespace tessocl {
namespace {

class CrashGuardTest : public testing::Test {
 protected:
  // A process that does `end` in the middle of the step.
  int RunProcess(const std::function<void()>& end) const {
    return StatusOf(StartChild([&] {
      RunGuarded(cache_, "key", "the step", end);
      return true;
    }));
  }

  void Crash() const {
    EXPECT_EQ(RunProcess([] { raise(SIGKILL); }), 128 + SIGKILL);
  }

  // Starts that many processes, and gives them all a Ctrl-C once all are inside the step.
  void Interrupt(size_t count) const {
    std::array<int, 2> inside{};
    ASSERT_EQ(pipe(inside.data()), 0);
    std::vector<pid_t> children(count);
    for (pid_t& child : children) {
      child = StartChild([&] {
        std::signal(SIGINT, SIG_DFL);
        RunGuarded(cache_, "key", "the step", [&] {
          close(inside[1]);
          pause();
        });
        return true;
      });
    }
    close(inside[1]);
    char unused = 0;
    EXPECT_EQ(read(inside[0], &unused, 1), 0);
    close(inside[0]);
    for (const pid_t child : children) {
      kill(child, SIGINT);
      EXPECT_EQ(StatusOf(child), 128 + SIGINT);
    }
  }

  bool Runs(const std::string& key = "key") const {
    bool ran = false;
    try {
      RunGuarded(cache_, key, "the step", [&] { ran = true; });
    } catch (const Crashes& error) {
      EXPECT_NE(std::string(error.what()).find("tesseract-opencl selftest"), std::string::npos);
    }
    return ran;
  }

  ScratchDirectory scratch_;
  ScopedVariable temporary_{"TMPDIR", (scratch_ / "tmp").c_str()};
  Cache cache_{scratch_ / "cache"};
};

TEST_F(CrashGuardTest, TwoCrashesSkipTheStepUntilItIsCleared) {
  Crash();
  Crash();
  EXPECT_FALSE(Runs());
  EXPECT_FALSE(Runs());
  EXPECT_TRUE(Runs("another device"));
  ClearCrashCounters(cache_);
  EXPECT_TRUE(Runs());
}

TEST_F(CrashGuardTest, GuardsWithoutACache) {
  cache_ = Cache("");
  Crash();
  Crash();
  EXPECT_FALSE(Runs());
  ClearCrashCounters(cache_);
  EXPECT_TRUE(Runs());
}

TEST_F(CrashGuardTest, OneCtrlCDisablesNothingHoweverManyProcessesItEnds) {
  for (const size_t count : {1, 16, 16}) {
    Interrupt(count);
    EXPECT_TRUE(Runs()) << count;
  }
}

TEST_F(CrashGuardTest, AnErrorIsNoCrash) {
  for (int run = 0; run < 3; ++run) {
    EXPECT_THROW(RunGuarded(cache_, "key", "the step", [] { throw Declined("no"); }), Declined);
  }
  EXPECT_TRUE(Runs());
}

TEST_F(CrashGuardTest, AnOrderlyExitIsNoCrash) {
  for (int run = 0; run < 3; ++run) {
    EXPECT_EQ(RunProcess([] {
                ForgiveRunningSteps();
                _exit(7);
              }),
              7);
  }
  EXPECT_TRUE(Runs());
}

TEST_F(CrashGuardTest, AFlippedBitDisablesNothing) {
  ASSERT_TRUE(Runs());
  const std::filesystem::path file = *std::filesystem::directory_iterator(cache_.directory());
  const std::string clean = ReadFile(file);
  ASSERT_FALSE(clean.empty());
  for (size_t bit = 0; bit < 8 * clean.size(); ++bit) {
    std::string damaged = clean;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ 1 << bit % 8);
    WriteFile(file, damaged);
    EXPECT_TRUE(Runs()) << bit;
  }
}

}  // namespace
}  // namespace tessocl
