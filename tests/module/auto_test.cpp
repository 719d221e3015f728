// SPDX-License-Identifier: Apache-2.0
//
// A session with no variable set.

#include <gtest/gtest.h>

#include "module/fake_platform.h"

namespace tessocl {
namespace {

constexpr double kLongJob = 60;
constexpr double kOnePage = 2;

class Auto : public FakePlatformTest {
 protected:
  // Whether a job of that many seconds, on the host's network, starts the drivers.
  bool Starts(double seconds, bool integer = true) {
    Session& session = Start();
    const bool wanted = session.WantsNetwork(integer, Seconds(seconds));
    EXPECT_EQ(wanted, session.driver_loaded());
    if (wanted) {
      // It ends with the model ready or with the search given up.
      const TessOclModel model = Open(session, integer);
      EXPECT_TRUE(Eventually(
          [&] { return session.ModelReady(model) || !session.WantsNetwork(integer, 0); }));
    }
    return wanted;
  }

  void StoreProfile(const Costs& cpu, const Costs& gpu, double start_ms = 100) {
    Profile profile;
    for (const DeviceInfo& device : world_->devices) {
      profile.devices.push_back(
          {device.Identity(), device.name, device.cpu, start_ms, device.cpu ? cpu : gpu});
    }
    ASSERT_TRUE(profile.Store(cache_));
    const EarlierRuns earlier_runs(cache_);
    for (const Kernels kernels : {Kernels::kImages, Kernels::kIntegerNetwork}) {
      earlier_runs.SetWarmDevice(kernels, profile.Fastest() ? profile.Fastest()->identity : "");
    }
  }

  const Costs fast_network_ = {{"network", {1, 0}}};
};

TEST_F(Auto, AShortFirstJobStaysOnTheHostAndWritesNothing) {
  EXPECT_FALSE(RunPage(Start()));
  EXPECT_FALSE(Starts(0));
  EXPECT_FALSE(Starts(kOnePage));
  EXPECT_FALSE(std::filesystem::exists(cache_.directory()));
}

TEST_F(Auto, ALongFirstJobTakesTheGpuAndLeavesItsKernelsForShortOnes) {
  EXPECT_TRUE(Starts(kLongJob));
  EXPECT_EQ(world_->opened, 2);
  EXPECT_TRUE(Starts(kOnePage));
  EXPECT_FALSE(Starts(0.1));
  EXPECT_FALSE(Starts(kOnePage, false));
}

TEST_F(Auto, OnlyTheKernelsOfItsOwnDeviceCount) {
  Session& on_cpu = Start("cpu");
  ASSERT_TRUE(on_cpu.ModelReady(Open(on_cpu)));
  EXPECT_FALSE(Starts(kOnePage));
  Session& on_gpu = Start("gpu");
  ASSERT_TRUE(on_gpu.ModelReady(Open(on_gpu)));
  EXPECT_TRUE(Starts(kOnePage));
}

TEST_F(Auto, TheHostWorksWhileTheDriverStarts) {
  world_->drivers_answer = false;
  Session& session = Start();
  ASSERT_TRUE(session.WantsNetwork(true, Seconds(kLongJob)));
  const TessOclModel model = Open(session);
  ASSERT_TRUE(Eventually([&] { return world_->listings == 1; }));
  TessOclFullLine line{};
  session.RunLines(model, &line, 1);
  EXPECT_EQ(line.done, 0);
  EXPECT_FALSE(RunPage(session));

  world_->drivers_answer = true;
  ASSERT_TRUE(Eventually([&] { return session.ModelReady(model); }));
  session.RunLines(model, &line, 1);
  EXPECT_EQ(line.done, 1);
  EXPECT_TRUE(Eventually([&] { return RunPage(session); }));
  EXPECT_FALSE(RunPage(session, 100));
}

TEST_F(Auto, TheEndDoesNotWaitForTheDriver) {
  world_->drivers_answer = false;
  Session& session = Start();
  ASSERT_TRUE(session.WantsNetwork(true, Seconds(kLongJob)));
  ASSERT_TRUE(Eventually([&] { return world_->listings == 1; }));
  session.Finish();
  EXPECT_EQ(world_->opened, 0);
}

TEST_F(Auto, PagesThatComeOneByOneAddUp) {
  Session& session = Start();
  int pages = 0;
  while (pages < 100 && !session.WantsNetwork(true, Seconds(kOnePage))) {
    world_->now = world_->now + kOnePage;
    session.CountLine(false, Seconds(kOnePage), kOnePage * 1000);
    ++pages;
  }
  EXPECT_EQ(pages, 5);
}

TEST_F(Auto, APagesLastLineStartsNothing) {
  StoreProfile({}, fast_network_, 1000);
  Session& session = Start();
  EXPECT_FALSE(session.WantsNetwork(true, Seconds(0.9)));
  const TessOclModel model = Open(session);
  world_->now = world_->now + 1.4;
  session.CountLine(false, Seconds(0.7), 1400);
  EXPECT_FALSE(session.ModelReady(model));
  EXPECT_FALSE(session.driver_loaded());
}

TEST_F(Auto, ACpuDriverIsLookedAtOnceADay) {
  world_->devices.pop_back();
  EXPECT_TRUE(Starts(kLongJob));
  EXPECT_EQ(world_->opened, 0);
  EXPECT_FALSE(Starts(kLongJob));
  world_->now = world_->now + 25 * 3600;
  EXPECT_TRUE(Starts(kLongJob));
}

TEST_F(Auto, EachStageGoesWhereTheProfileSays) {
  StoreProfile({}, {{"network", {1, 0}}, {"threshold", {1e4, 0}}});
  Session& session = Start();
  ASSERT_TRUE(session.WantsNetwork(true, Seconds(kLongJob)));
  const TessOclModel model = Open(session);
  ASSERT_TRUE(Eventually([&] { return session.ModelReady(model); }));
  EXPECT_EQ(world_->opened, 2);
  EXPECT_FALSE(session.WantsNetwork(false, Seconds(kLongJob)));
  EXPECT_FALSE(RunPage(session));
}

TEST_F(Auto, AProfileWithoutAWinnerKeepsDriversUnloaded) {
  StoreProfile({}, {{"network", {1e5, 0}}});
  EXPECT_FALSE(Starts(kLongJob));
}

TEST_F(Auto, ACpuDriverIsNotTakenEvenIfItMeasuredFaster) {
  StoreProfile(fast_network_, {});
  EXPECT_FALSE(Starts(kLongJob));
}

TEST_F(Auto, PackingStaysOnTheHost) {
  Session& session = Start();
  ASSERT_TRUE(session.WantsNetwork(true, Seconds(kLongJob)));
  ASSERT_TRUE(Eventually([&] { return RunPage(session); }));
  EXPECT_FALSE(session.RunImage({TypicalJob("pack", 3000, 3000), nullptr}));
}

TEST_F(Auto, NoDriverIsLoadedWithoutRoom) {
  world_->lack = "there is no room";
  Session& session = Start();
  session.WantsNetwork(true, Seconds(kLongJob));
  EXPECT_FALSE(session.WantsNetwork(true, Seconds(kLongJob)));
  EXPECT_FALSE(session.driver_loaded());
}

TEST_F(Auto, ASlowStartNeedsALongerJob) {
  StoreProfile({}, fast_network_, 3000);
  EXPECT_FALSE(Starts(kOnePage));
  EXPECT_TRUE(Starts(2 * kOnePage));
}

TEST_F(Auto, ANewDriverEndsTheProfile) {
  StoreProfile({}, fast_network_);
  world_->devices[0].driver = "newer";
  EXPECT_TRUE(Starts(kOnePage));
  EXPECT_EQ(world_->opened, 2);
  EXPECT_FALSE(Profile::Load(cache_));
}

TEST_F(Auto, FewProcessesStartTheirDriversAtOnce) {
  StoreProfile({}, fast_network_);
  world_->drivers_answer = false;
  const std::array<Session*, 3> sessions = {&Start(), &Start(), &Start()};
  for (Session* const session : sessions) {
    EXPECT_TRUE(session->WantsNetwork(true, Seconds(kOnePage)));
    EXPECT_EQ(session->driver_loaded(), session != sessions.back());
  }
  world_->drivers_answer = true;
  const TessOclModel model = Open(*sessions.back());
  EXPECT_TRUE(Eventually([&] { return sessions.back()->ModelReady(model); }));
}

TEST_F(Auto, ALongJobNeedsNoCache) {
  cache_ = Cache("");
  EXPECT_TRUE(Starts(kLongJob));
  EXPECT_EQ(world_->opened, 2);
}

}  // namespace
}  // namespace tessocl
