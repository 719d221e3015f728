// SPDX-License-Identifier: Apache-2.0
//
// Devices that return no error, but are wrong, small or slow.

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "common/settings.h"
#include "engine.h"
#include "faults/trial.h"
#include "network/samples.h"
#include "runtime/verified_program.h"

namespace tessocl {
namespace {

using OddDeviceTest = FaultTest;

std::set<std::string> KernelsOf(const Trial& trial) {
  const std::vector<std::string> launches = trial.Logged("launch");
  return {launches.begin(), launches.end()};
}

// Sums the milliseconds in the log's lines of that kind. None may be above the promised bound.
int BoundedTotal(const Trial& trial, const std::string& kind) {
  int total = 0;
  for (const std::string& line : trial.log) {
    std::string word;
    std::string kernel;
    int milliseconds = 0;
    if (std::istringstream(line) >> word >> kernel >> milliseconds && word == kind) {
      EXPECT_LE(milliseconds, 100) << kernel;
      total += milliseconds;
    }
  }
  return total;
}

DeviceInfo Listed() {
  return ListDevices().at(TestDeviceInfo()->number - 1);
}

std::unique_ptr<Engine> Open(const Cache& cache, const std::string& variant = "") {
  return std::make_unique<Engine>(Device::Open(Listed(), cache, Settings().memory_bytes), variant);
}

TEST_F(OddDeviceTest, AKernelThatEndsEarlyAfterItsSelfTestIsCaught) {
  const Job job(700, 500, {300, 12});
  for (const std::string& kernel : KernelsOf(Try("", job))) {
    EXPECT_GT(Try("idle=" + kernel, job).pages[0].on_host, 0) << kernel;
  }
}

TEST_F(OddDeviceTest, ADriverThatEndsLongLoopsIsRefused) {
  ClearVerdicts(cache());
  EXPECT_EQ(Try("hide=1 idle=try_long_loop", TinyJob()).pages[0].on_device, 0);
  EXPECT_TRUE(KernelsOf(Try("", TinyJob())).empty());
}

TEST_F(OddDeviceTest, AKernelThatTurnsWrongAfterItsSelfTestIsCaught) {
  const Job job(700, 500, {300, 12});
  for (const std::string& kernel : KernelsOf(Try("", job))) {
    EXPECT_GT(Try("hide=1 idle=" + kernel, job).pages[0].on_host, 0) << kernel;
  }
}

TEST_F(OddDeviceTest, AnyFailureOfAVariantLeadsToTheNext) {
  const std::vector<std::string> variants = VariantsFor(*TestDeviceInfo(), {});
  if (variants.size() < 2) {
    GTEST_SKIP() << "this device has one variant";
  }
  for (const std::string call : {"clCreateKernel", "clEnqueueNDRangeKernel"}) {
    ClearVerdicts(cache());
    const std::unique_ptr<Engine> engine = Open(cache());
    Arm("fail=once call=" + call);
    EXPECT_EQ(engine->network().PrepareKernels({}), variants[1]) << call;
  }
}

TEST_F(OddDeviceTest, OnlyNvidiasNewerGpusGetItsVariant) {
  for (const int capability : {35, 60, 61, 70, 120}) {
    Arm("nvidia=" + std::to_string(capability));
    EXPECT_EQ(VariantsFor(Listed(), {}).front() == "nvidia", capability >= 61) << capability;
  }
}

TEST_F(OddDeviceTest, AnEmbeddedProfileServesIfItHasLongIntegers) {
  EXPECT_EQ(Try("embedded=cles_khr_int64", TinyJob()).pages[0].on_host, 0);
  EXPECT_EQ(Try("embedded=other", TinyJob()).pages[0].on_device, 0);
}

TEST_F(OddDeviceTest, FloatModelsNeedSubnormalNumbersButNoExactDivision) {
  const ModelKind floats = {false, DotOrder::kEightLanes};
  Arm("exact=subnormal");
  EXPECT_NO_THROW(Open(cache())->network().PrepareKernels(floats));
  Arm("exact=division");
  EXPECT_THROW(Open(cache())->network().PrepareKernels(floats), Declined);
}

TEST_F(OddDeviceTest, WrongResultsAreCaughtAndTheVerdictIsKept) {
  ClearVerdicts(cache());
  EXPECT_EQ(Try("fail=wrong", TinyJob()).pages[0].on_device, 0);
  const Trial next = Try("fail=wrong", TinyJob());
  EXPECT_EQ(next.pages[0].on_device, 0);
  EXPECT_TRUE(KernelsOf(next).empty());
  ClearVerdicts(cache());
  EXPECT_EQ(Try("", TinyJob()).pages[0].on_host, 0);
}

TEST_F(OddDeviceTest, TheSelfTestsCoverEveryKernelAndSpareTheOtherStages) {
  const Job job(700, 500, {300, 12});
  const std::set<std::string> kernels = KernelsOf(Try("", job));
  EXPECT_GE(kernels.size(), 10U);
  for (const std::string& kernel : kernels) {
    ClearVerdicts(cache());
    const Job::Outcome outcome = Try("hide=1 idle=" + kernel, job).pages[0];
    EXPECT_GT(outcome.on_host, 0) << kernel;
    EXPECT_GT(outcome.on_device, 0) << kernel;
  }
}

TEST_F(OddDeviceTest, SmallLimitsCostNoStage) {
  const Job job(501, 700, {300, 200, 100, 12});
  for (const char* plan : {"group=1", "group=7 local=4096", "buffer=1000000"}) {
    EXPECT_EQ(Try(plan, job).pages[0].on_host, 0) << plan;
  }
}

TEST_F(OddDeviceTest, AbsurdLimitsAreKeptToo) {
  for (const char* plan : {"local=1", "buffer=1", "buffer=64", "buffer=4097", "buffer=65536"}) {
    EXPECT_GT(Try(plan, TinyJob()).pages[0].on_host, 0) << plan;
  }
  EXPECT_EQ(Try("", TinyJob()).pages[0].on_host, 0) << "a small device's verdict was kept";
}

TEST_F(OddDeviceTest, NoStageNeedsDouble) {
  cache().RemoveAll("kernels");
  EXPECT_EQ(Try("double=0", TinyJob()).pages[0].on_host, 0);
}

TEST_F(OddDeviceTest, NoLaunchOutlastsTheBoundOnASlowDevice) {
  const Trial trial = Try("pace=700", Job(2000, 1500, {400}));
  EXPECT_EQ(trial.pages[0].on_host, 0);
  EXPECT_GT(BoundedTotal(trial, "launch"), 3000);
}

TEST_F(OddDeviceTest, NorOnOneWhoseTimerReadsTooLow) {
  const Trial trial = Try("slow=700 pace=1", Job(1000, 700, {400}));
  EXPECT_EQ(trial.pages[0].on_host, 0);
  EXPECT_GT(BoundedTotal(trial, "slept"), 700);
}

TEST_F(OddDeviceTest, EveryKernelsWorkCanBeCutUp) {
  const Job job(700, 500, std::vector<int>(40, 400));
  // So slow that any launch is too long. The first page teaches that to each Pacer.
  const std::vector<std::string> launches =
      Try("pace=100000000 fail=once call=clReleaseEvent", job, 1).last_page;
  std::map<std::string, int> counts;
  for (const std::string& kernel : Trial{{}, launches, {}}.Logged("launch")) {
    ++counts[kernel];
  }
  EXPECT_GE(counts.size(), 10U);
  for (const auto& [kernel, count] : counts) {
    EXPECT_GT(count, 1) << kernel;
  }
}

TEST_F(OddDeviceTest, ShortLaunchesGoUntimedAndSmallResultsComeWithTheTally) {
  const Trial trial = Try("pace=1", TinyJob());
  EXPECT_LT(trial.Logged("timed").size(), trial.Logged("launch").size());
  const std::vector<std::string> calls = trial.Logged("call");
  EXPECT_LE(std::count(calls.begin(), calls.end(), "clEnqueueReadBuffer"),
            std::count(calls.begin(), calls.end(), "clFinish"));
}

TEST_F(OddDeviceTest, ATimerThatStandsStillIsDoneWithout) {
  EXPECT_EQ(Try("pace=0", TinyJob()).pages[0].on_host, 0);
}

TEST_F(OddDeviceTest, EventsThatLagAreNoFailureAndHideNone) {
  EXPECT_EQ(Try("late=1", TinyJob()).pages[0].on_host, 0);
  EXPECT_GT(Try("late=1 fail=event call=clEnqueueNDRangeKernel", TinyJob()).pages[0].on_host, 0);
}

}  // namespace
}  // namespace tessocl
