// SPDX-License-Identifier: Apache-2.0
//
// The host's own samples of a device's results.

#include "module/fake_platform.h"

namespace tessocl {
namespace {

class Samples : public FakePlatformTest {
 protected:
  void SetUp() override { world_->backend->computes = true; }

  // Each call follows that many seconds of the host's own work.
  int ReadLines(Session& session, TessOclModel& model, double seconds) {
    world_->processor_seconds = world_->processor_seconds + seconds;
    SampleLines sample(*model.model, {300, 40, 41, 42, 43, 44, 45, 46}, 1);
    return RunIn(session, LineArrays(model.model, sample.lines()).call, &model);
  }

  int ReadImage(Session& session, double seconds) {
    world_->processor_seconds = world_->processor_seconds + seconds;
    const ImageJob job = TypicalJob("grey", 500, 500);
    ImageResults results(job);
    return RunIn(session, ImageArrays(job, SampleSource(job, 1).data(), &results).call);
  }

  static std::function<void(Call&)> Spoil(size_t result) {
    return [=](Call& call) { static_cast<char*>(call.results[result].data)[5] ^= 1; };
  }
};

TEST_F(Samples, OfRightResultsChangeNothing) {
  Session& session = Start("gpu");
  TessOclModel model = Open(session);
  EXPECT_EQ(ReadLines(session, model, 100), TESSOCL_ON_DEVICE);
  EXPECT_EQ(ReadImage(session, 100), TESSOCL_ON_DEVICE);
}

TEST_F(Samples, FindOneWrongBitInAnyLineAndEndTheDevice) {
  for (size_t line = 0; line < 8; ++line) {
    world_->backend->afterwards = Spoil(line);
    Session& session = Start("gpu");
    TessOclModel model = Open(session);
    EXPECT_EQ(ReadLines(session, model, 100), TESSOCL_LEFT) << line;
    EXPECT_EQ(world_->servers_ended, line + 1);
    EXPECT_NE(session.PlaceForLines(model, TESSOCL_ON_DEVICE, false), TESSOCL_ON_DEVICE);
  }
}

TEST_F(Samples, FindOneWrongBitInTheRanksOfABox) {
  for (const bool spoilt : {false, true}) {
    world_->backend->afterwards = spoilt ? Spoil(2) : [](Call&) {};
    Session& session = Start("gpu");
    TessOclModel model = Open(session);
    world_->processor_seconds = world_->processor_seconds + 100;
    BoxArrays arrays(model.model, {{0, 0, 90, 12, 0, 0}, {5, 20, 60, 8, 0, 0}}, 8, 2);
    EXPECT_EQ(RunIn(session, arrays.call, &model), spoilt ? TESSOCL_LEFT : TESSOCL_ON_DEVICE);
  }
}

TEST_F(Samples, FindOneWrongBitInAnImage) {
  world_->backend->afterwards = Spoil(0);
  EXPECT_EQ(ReadImage(Start("gpu"), 100), TESSOCL_LEFT);
}

TEST_F(Samples, AreTakenOnlyAsTheHostsTimeAllows) {
  world_->backend->afterwards = Spoil(0);
  Session& session = Start("gpu");
  TessOclModel model = Open(session);
  EXPECT_EQ(ReadLines(session, model, 0), TESSOCL_ON_DEVICE);
  int images = 0;
  while (images < 100 && ReadImage(session, 0.3) == TESSOCL_ON_DEVICE) {
    ++images;
  }
  // The sample is thought to take 4 ms, which is 0.25% of 1.6 s.
  EXPECT_EQ(images, 5);
}

}  // namespace
}  // namespace tessocl
