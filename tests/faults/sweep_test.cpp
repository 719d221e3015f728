// SPDX-License-Identifier: Apache-2.0
//
// Fails each OpenCL call of a job, at each of its uses in turn.

#include <algorithm>
#include <cstdio>
#include <set>

#include "faults/trial.h"
#include "native/instruction_sets.h"
#include "runtime/verified_program.h"

namespace tessocl {
namespace {

// After these the device is either working or given up: each page has at least one failure.
constexpr int kPagesToGiveUp = Device::kMaxFailures;

// Whether the failure of a call leaves its caller without something that it needs. A cached
// binary can be done without, and so can whatever tidies up.
bool IsVital(const std::string& call) {
  static const std::set<std::string> kVital = {
      "clCreateBuffer",       "clCreateCommandQueue",   "clCreateContext",
      "clCreateKernel",       "clEnqueueMapBuffer",     "clEnqueueReadBuffer",
      "clEnqueueWriteBuffer", "clEnqueueNDRangeKernel", "clGetEventInfo",
      "clSetKernelArg",       "clWaitForEvents",        "clEnqueueCopyBuffer"};
  return kVital.count(call) != 0;
}

class SweepTest : public FaultTest, public testing::WithParamInterface<std::string> {
 protected:
  void TearDown() override { std::printf("faults injected: %d\n", faults_); }

  // An empty `call` stands for any. `first` and `stride` thin out a quick run. The timer is false,
  // so that the Pacer acts the same each time.
  void Sweep(const std::string& call, int first, int stride, const std::function<void()>& prepare) {
    for (int use = SlowTests() ? 1 : first; !HasFailure(); use += SlowTests() ? 1 : stride) {
      prepare();
      if (!Check("pace=1 fail=" + GetParam() + " call=" + call + " use=" + std::to_string(use))) {
        break;
      }
      ++faults_;
    }
  }

  // False if the job has too few calls to meet the fault.
  bool Check(const std::string& plan) {
    SCOPED_TRACE(plan);
    const bool lasting = GetParam() == "always" || GetParam() == "lost";
    const Trial trial = Try(plan, UsualJob(), lasting ? kPagesToGiveUp + 1 : 1);
    const std::vector<std::string> struck = trial.Logged("injected");
    split_jobs_ += trial.pages[0].on_device > 0 && trial.pages[0].on_host > 0 ? 1 : 0;
    // A trainer that fails as it closes has no line left to show it.
    if (trial.pages.size() > 1 && IsVital(struck[0]) && &UsualJob() != &TinyTraining()) {
      EXPECT_GT(trial.pages[0].on_host, 0) << struck[0] << " failed unnoticed";
    }
    if (lasting && trial.pages.size() > 1) {
      const std::vector<std::string>& last = trial.last_page;
      EXPECT_TRUE(std::none_of(last.begin(), last.end(), [](const std::string& line) {
        const std::string prefix = "injected ";
        return line.rfind(prefix, 0) == 0 && IsVital(line.substr(prefix.size()));
      })) << "the device is still tried";
    }
    return !struck.empty();
  }

  int faults_ = 0;
  int split_jobs_ = 0;  // Those that the device and the host shared.
};

TEST_P(SweepTest, WithTheKernelsCached) {
  // Between them, the three ways of failing a call reach every use in a quick run too.
  const int first = GetParam() == "always" ? 2 : GetParam() == "lost" ? 3 : 1;
  Sweep("", first, GetParam() == "event" ? 1 : 3, [] {});
  EXPECT_GT(faults_, 20);
}

TEST_P(SweepTest, DuringTheSelfTests) {
  Sweep("", GetParam() == "event" ? 7 : 151, GetParam() == "event" ? 37 : 401,
        [&] { ClearVerdicts(cache()); });
  EXPECT_GT(faults_, 0);
}

class TrainingSweepTest : public SweepTest {
 protected:
  void SetUp() override {
    if (native::InstructionSets().empty()) {
      GTEST_SKIP() << "the native back end has no code for this processor";
    }
    SweepTest::SetUp();
  }
  const Job& UsualJob() const override { return TinyTraining(); }
};

TEST_P(TrainingSweepTest, EndsWithTheSameState) {
  Sweep("", GetParam() == "always" ? 9 : 1, GetParam() == "event" ? 3 : 23, [] {});
  EXPECT_GT(split_jobs_, 2);
}

TEST_P(TrainingSweepTest, AlsoWhereTheWayBackIsNotWaitedFor) {
  EXPECT_EQ(Try("gpu=1", UsualJob()).pages[0].on_host, 0);
  const bool queued = GetParam() == "event";
  Sweep(queued ? "clEnqueueNDRangeKernel gpu=1" : "clFinish gpu=1", 2, queued ? 7 : 1, [] {});
  EXPECT_GT(split_jobs_, 2);
}

TEST_F(TrainingSweepTest, ADeviceWithoutDoublesLeavesOnlyTheUpdate) {
  const Trial trial = Try("double=0", UsualJob());
  const std::vector<std::string> kernels = trial.Logged("launch");
  EXPECT_EQ(trial.pages[0].on_host, 0);
  EXPECT_GT(std::count(kernels.begin(), kernels.end(), "retrace"), 0);
  EXPECT_EQ(std::count(kernels.begin(), kernels.end(), "update"), 0);
}

// A driver that reports no error. Try sees to it that no wrong result comes through.
class LyingTest : public FaultTest,
                  public testing::WithParamInterface<std::tuple<std::string, bool>> {
 protected:
  const Job& UsualJob() const override {
    return std::get<1>(GetParam()) ? TinyTraining() : TinyJob();
  }
};

TEST_P(LyingTest, IsFoundOutAtAnyUse) {
  if (std::get<1>(GetParam()) && native::InstructionSets().empty()) {
    GTEST_SKIP() << "the native back end has no code for this processor";
  }
  Try("gpu=1", UsualJob());  // It has verdicts of its own.
  int use = 1;
  int noticed = 0;
  for (; !HasFailure(); ++use) {
    const Trial trial =
        Try("pace=1 " + std::get<0>(GetParam()) + " use=" + std::to_string(use), UsualJob(), 1);
    if (trial.Logged("injected").empty()) {
      break;
    }
    noticed += trial.pages[1].on_device == 0 ? 1 : 0;
  }
  EXPECT_GT(use, 10);
  EXPECT_EQ(noticed, use - 1) << "the device was not given up";
}

INSTANTIATE_TEST_SUITE_P(
    Faults, LyingTest,
    testing::Combine(
        testing::Values("fail=garble call=clEnqueueReadBuffer",
                        "fail=garble call=clEnqueueWriteBuffer",
                        "fail=wrong call=clEnqueueNDRangeKernel",
                        // A GPU has several lanes, and is not waited for after the way back.
                        "gpu=1 fail=wrong call=clEnqueueNDRangeKernel"),
        testing::Bool()));

TEST_F(TrainingSweepTest, TheControlCoversEveryKernel) {
  const std::vector<std::string> launches = Try("", UsualJob()).Logged("launch");
  for (const std::string& kernel : std::set(launches.begin(), launches.end())) {
    EXPECT_EQ(Try("hide=1 idle=" + kernel, UsualJob()).pages[0].on_device, 0) << kernel;
  }
  EXPECT_GT(launches.size(), 20U);
}

class BuildSweepTest : public SweepTest {};

TEST_P(BuildSweepTest, WhileTheKernelsAreCompiled) {
  for (const char* call : {"clCreateProgramWithSource", "clBuildProgram", "clGetProgramBuildInfo",
                           "clGetProgramInfo"}) {
    Sweep(call, 1, 100, [&] { cache().RemoveAll("kernels"); });
  }
  EXPECT_GE(faults_, 4);
}

std::string NameOf(const testing::TestParamInfo<std::string>& info) {
  return info.param;
}

INSTANTIATE_TEST_SUITE_P(Faults, SweepTest, testing::Values("once", "always", "lost", "event"),
                         NameOf);
INSTANTIATE_TEST_SUITE_P(Faults, TrainingSweepTest,
                         testing::Values("once", "always", "lost", "event"), NameOf);
INSTANTIATE_TEST_SUITE_P(Faults, BuildSweepTest, testing::Values("once", "always"), NameOf);

}  // namespace
}  // namespace tessocl
