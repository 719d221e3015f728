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
    const int claims = world_->claims;
    const bool wanted = Expects(session, integer, Seconds(seconds));
    EXPECT_EQ(wanted, world_->claims > claims);
    if (wanted) {
      // It ends with the model ready or with the search given up.
      const TessOclModel model = Open(session, integer);
      EXPECT_TRUE(
          Eventually([&] { return IsReady(session, model) || !Expects(session, integer, 0); }));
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
  ASSERT_TRUE(IsReady(on_cpu, Open(on_cpu)));
  EXPECT_FALSE(Starts(kOnePage));
  Session& on_gpu = Start("gpu");
  ASSERT_TRUE(IsReady(on_gpu, Open(on_gpu)));
  EXPECT_TRUE(Starts(kOnePage));
}

TEST_F(Auto, TheHostWorksWhileTheDriverStarts) {
  world_->drivers_answer = false;
  Session& session = Start();
  ASSERT_TRUE(Expects(session, true, Seconds(kLongJob)));
  TessOclModel model = Open(session);
  ASSERT_TRUE(Eventually([&] { return world_->listings == 1; }));
  EXPECT_EQ(RunLine(session, model), TESSOCL_LEFT);
  EXPECT_FALSE(RunPage(session));

  world_->drivers_answer = true;
  ASSERT_TRUE(Eventually([&] { return IsReady(session, model); }));
  EXPECT_EQ(RunLine(session, model), TESSOCL_ON_DEVICE);
  EXPECT_TRUE(Eventually([&] { return RunPage(session); }));
  EXPECT_FALSE(RunPage(session, 100));
}

TEST_F(Auto, TheEndDoesNotWaitForTheDriver) {
  world_->drivers_answer = false;
  Session& session = Start();
  ASSERT_TRUE(Expects(session, true, Seconds(kLongJob)));
  ASSERT_TRUE(Eventually([&] { return world_->listings == 1; }));
  session.Finish();
  EXPECT_EQ(world_->opened, 0);
}

TEST_F(Auto, PagesThatComeOneByOneAddUp) {
  Session& session = Start();
  int pages = 0;
  while (pages < 100 && !Expects(session, true, Seconds(kOnePage))) {
    world_->now = world_->now + kOnePage;
    session.policy().CountHostLine(Seconds(kOnePage), kOnePage * 1000);
    ++pages;
  }
  EXPECT_EQ(pages, 5);
}

TEST_F(Auto, APagesLastLineStartsNothing) {
  StoreProfile({}, fast_network_, 1000);
  Session& session = Start();
  EXPECT_FALSE(Expects(session, true, Seconds(0.9)));
  const TessOclModel model = Open(session);
  world_->now = world_->now + 1.4;
  session.policy().CountHostLine(Seconds(0.7), 1400);
  EXPECT_FALSE(IsReady(session, model));
  EXPECT_EQ(world_->claims, 0);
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
  ASSERT_TRUE(Expects(session, true, Seconds(kLongJob)));
  const TessOclModel model = Open(session);
  ASSERT_TRUE(Eventually([&] { return IsReady(session, model); }));
  EXPECT_EQ(world_->opened, 2);
  EXPECT_FALSE(Expects(session, false, Seconds(kLongJob)));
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

// A shared server's client asks this too, whatever its own profile has found.
TEST_F(Auto, OnlyItsSizeKeepsALayoutStageFromAnOpenDevice) {
  StoreProfile(fast_network_, {});
  AutoPolicy policy(cache_, [] { return 0.0; });
  EXPECT_TRUE(policy.PrefersDevice("neighbours", 1e6));
  EXPECT_FALSE(policy.PrefersDevice("neighbours", 1e3));
}

TEST_F(Auto, PackingStaysOnTheHost) {
  Session& session = Start();
  ASSERT_TRUE(Expects(session, true, Seconds(kLongJob)));
  ASSERT_TRUE(Eventually([&] { return RunPage(session); }));
  EXPECT_FALSE(RunPage(session, 3000, "pack"));
}

TEST_F(Auto, NoDriverIsLoadedWithoutRoom) {
  world_->lack = "there is no room";
  Session& session = Start();
  Expects(session, true, Seconds(kLongJob));
  EXPECT_FALSE(Expects(session, true, Seconds(kLongJob)));
  EXPECT_EQ(world_->listings, 0);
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
    EXPECT_TRUE(Expects(*session, true, Seconds(kOnePage)));
  }
  EXPECT_EQ(world_->claims, 2);
  world_->drivers_answer = true;
  const TessOclModel model = Open(*sessions.back());
  EXPECT_TRUE(Eventually([&] { return IsReady(*sessions.back(), model); }));
}

TEST_F(Auto, ALongJobNeedsNoCache) {
  cache_ = Cache("");
  EXPECT_TRUE(Starts(kLongJob));
  EXPECT_EQ(world_->opened, 2);
}

}  // namespace
}  // namespace tessocl
