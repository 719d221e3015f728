// SPDX-License-Identifier: Apache-2.0
//
// A session with a device that the user named.

#include <gtest/gtest.h>

#include "module/fake_platform.h"

namespace tessocl {
namespace {

class Named : public FakePlatformTest {
 protected:
  static bool Reports(const Session& session, const std::string& part) {
    return session.report().Json().find(part) != std::string::npos;
  }

  Session& StartStrict(const std::string& device) {
    Settings settings;
    settings.device = device;
    settings.strict = true;
    return Start(settings);
  }
};

using NamedDeathTest = Named;

TEST_F(Named, IsWaitedForAndTakesTheSmallestWork) {
  Session& session = Start("cpu");
  EXPECT_TRUE(RunPage(session, 8));
  EXPECT_EQ(world_->opened, 1);
  EXPECT_TRUE(session.WantsNetwork(true, 1));
  EXPECT_TRUE(session.ModelReady(Open(session)));
  EXPECT_EQ(world_->listings, 1);
  EXPECT_TRUE(Reports(session, R"("threshold":{"device":1,"host":0,)"));
}

TEST_F(Named, OffLoadsNoDriver) {
  Session& session = Start("off");
  EXPECT_FALSE(RunPage(session));
  EXPECT_FALSE(session.WantsNetwork(true, Seconds(1000)));
  EXPECT_FALSE(session.driver_loaded());
  EXPECT_TRUE(Reports(session, R"("threshold":{"device":0,"host":1,)"));
}

TEST_F(Named, AServerTakesThePlaceOfTheDrivers) {
  Settings settings;
  settings.server = "socket";
  Session& session = Start(settings, "a child of a fork may use a server");
  EXPECT_TRUE(RunPage(session, 8));
  EXPECT_EQ(world_->connections, 1);
  EXPECT_FALSE(session.driver_loaded());

  settings.device = "off";
  EXPECT_FALSE(RunPage(Start(settings)));
  EXPECT_EQ(world_->connections, 1);
}

TEST_F(Named, EqualModelsArePreparedOnce) {
  Session& session = Start("gpu");
  const TessOclModel first = Open(session);
  const TessOclModel second = Open(session);
  EXPECT_EQ(first.model, second.model);
  EXPECT_TRUE(session.ModelReady(second));
  EXPECT_EQ(world_->backend->models, 1);
}

TEST_F(Named, AFailureKeepsTheLinesThatWereDone) {
  world_->backend->while_running = [] { throw Failure("lost"); };
  Session& session = Start("gpu");
  std::array<TessOclFullLine, 2> lines{};
  session.RunLines(Open(session), lines.data(), lines.size());
  EXPECT_EQ(lines[0].done, 1);
  EXPECT_EQ(lines[1].done, 0);
  EXPECT_FALSE(RunPage(session));
  EXPECT_TRUE(Reports(session, R"("threshold":{"device":0,"host":1,)"));
  EXPECT_TRUE(Reports(session, R"("failures":2)"));
}

TEST_F(Named, ADeviceThatWasGivenUpIsNotCalledAgain) {
  Session& session = Start("gpu");
  EXPECT_TRUE(RunPage(session));
  world_->backend->dead = true;
  EXPECT_FALSE(RunPage(session));
  EXPECT_FALSE(session.WantsNetwork(true, 1));
  EXPECT_EQ(world_->backend->images, 1);
}

TEST_F(Named, ARefusalIsNoFailureEvenInStrictMode) {
  world_->backend->while_running = [] { throw Declined("too large"); };
  Session& session = StartStrict("gpu");
  EXPECT_FALSE(RunPage(session));
  EXPECT_FALSE(RunPage(session, TESSOCL_MAX_SIDE + 1));
  EXPECT_EQ(world_->backend->images, 1);
  EXPECT_TRUE(Reports(session, R"("failures":0)"));
}

TEST_F(Named, TheReportIsAppendedOnceAndEndsAllWork) {
  Settings settings;
  settings.device = "gpu";
  settings.report = scratch_ / "report";
  Session& session = Start(settings);
  session.CountLine(true, 5, 0);
  session.CountLine(false, 7, 2);
  session.Finish();
  session.Finish();
  EXPECT_EQ(os::ReadFile(settings.report), session.report().Json());
  EXPECT_TRUE(Reports(session, R"({"device":1,"host":1,"ms":0.0,"host_ms":2.0,"host_work":7.0)"));
  EXPECT_FALSE(RunPage(session));
}

TEST_F(NamedDeathTest, StrictModeEndsTheProcessWithTheError) {
  world_->backend->while_running = [] { throw Failure("clFinish: CL_OUT_OF_RESOURCES"); };
  EXPECT_EXIT(RunPage(StartStrict("gpu")), testing::ExitedWithCode(1),
              "threshold: clFinish: CL_OUT_OF_RESOURCES");
}

}  // namespace
}  // namespace tessocl
