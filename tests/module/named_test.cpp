// SPDX-License-Identifier: Apache-2.0
//
// A session with a device that the user named.

#include <gtest/gtest.h>

#include "module/fake_platform.h"

namespace tessocl {
namespace {

class Named : public FakePlatformTest {
 protected:
  static bool Reports(Session& session, const std::string& part) {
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
  EXPECT_TRUE(Expects(session, true, 1));
  EXPECT_TRUE(IsReady(session, Open(session)));
  EXPECT_EQ(world_->listings, 1);
  EXPECT_TRUE(Reports(session, R"("threshold":{"device":1,"host":0,)"));
}

TEST_F(Named, OffLoadsNoDriver) {
  Session& session = Start("off");
  EXPECT_FALSE(RunPage(session));
  EXPECT_FALSE(Expects(session, true, Seconds(1000)));
  EXPECT_EQ(world_->claims, 0);
  EXPECT_TRUE(Reports(session, R"("threshold":{"device":0,"host":1,)"));
}

TEST_F(Named, AServerTakesThePlaceOfTheDrivers) {
  Settings settings;
  settings.server = "socket";
  Session& session = Start(settings);
  EXPECT_TRUE(RunPage(session, 8));
  EXPECT_EQ(world_->connections, 1);
  EXPECT_EQ(world_->listings, 0);

  settings.device = "off";
  EXPECT_FALSE(RunPage(Start(settings)));
  EXPECT_EQ(world_->connections, 1);
}

TEST_F(Named, EqualModelsArePreparedOnce) {
  Session& session = Start("gpu");
  const TessOclModel first = Open(session);
  const TessOclModel second = Open(session);
  EXPECT_EQ(first.model, second.model);
  EXPECT_TRUE(IsReady(session, second));
  EXPECT_EQ(world_->backend->models, 1);
}

TEST_F(Named, AServerWithoutADeviceIsNoFailure) {
  Settings settings;
  settings.server = "socket";
  settings.strict = true;
  world_->backend->title = "";
  EXPECT_FALSE(RunPage(Start(settings)));
  EXPECT_EQ(world_->backend->images, 0);
}

TEST_F(Named, TheNativeBackEndRunsImageStagesIfAsked) {
  Session& session = Start("off");
  for (const ImageStage* const stage : ImageStages()) {
    const ImageJob job = TypicalJob(*stage, 90, 70, 70);
    const std::vector<uint32_t> source = SampleSource(job, 1);
    ImageResults expected(job);
    ImageResults found(job);
    RunTwin(expected.Call(job, source.data()));
    EXPECT_EQ(RunIn(session, ImageArrays(job, source.data(), &found).call, nullptr,
                    TESSOCL_ON_DEVICE | TESSOCL_NATIVE),
              TESSOCL_NATIVE);
    EXPECT_EQ(found.words, expected.words) << stage->name;
  }
}

TEST_F(Named, AfterAFailureTheNativeBackEndTakesTheLines) {
  world_->backend->while_running = [] { throw Failure("lost"); };
  Session& session = Start("gpu");
  TessOclModel model = Open(session);
  EXPECT_EQ(RunLine(session, model, TESSOCL_ON_DEVICE | TESSOCL_NATIVE),
            native::InstructionSets().empty() ? TESSOCL_LEFT : TESSOCL_NATIVE);
  EXPECT_FALSE(RunPage(session));
  EXPECT_TRUE(Reports(session, R"("threshold":{"device":0,"host":1,)"));
  EXPECT_TRUE(Reports(session, R"("failures":2)"));
}

TEST_F(Named, ADeviceThatWasGivenUpIsNotCalledAgain) {
  Session& session = Start("gpu");
  world_->backend->while_running = [&] { world_->backend->dead = true; };
  EXPECT_TRUE(RunPage(session));
  EXPECT_EQ(world_->servers_ended, 1U);
  EXPECT_FALSE(RunPage(session));
  EXPECT_FALSE(Expects(session, true, 1));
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
  session.report().Add("network", {1, 1, 0, 2, 7});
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
