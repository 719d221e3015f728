// SPDX-License-Identifier: Apache-2.0
//
// Calls that go from the real client through the server, and the models that they leave there.

#include <algorithm>
#include <cstring>
#include <limits>
#include <set>
#include <stdexcept>

#include "image/stage_names.h"
#include "network/samples.h"
#include "server/fixture.h"
#include "stages/greys.h"

namespace tessocl {
namespace {

using Calls = ServerTest;

TEST_F(Calls, EveryImageStageGivesTheBackendsResults) {
  Start();
  const auto client = Connect();
  EXPECT_EQ(client->name(), twin_->name());
  for (const ImageStage* const stage : ImageStages()) {
    client->Prepare(stage->name);
    EXPECT_TRUE(RunsImage(*client, TypicalJob(*stage, 333, 211, 70))) << stage->name;
  }
  EXPECT_EQ(twin_->calls, 2 * static_cast<int>(ImageStages().size()));
}

TEST_F(Calls, ASmallImageFollowsOneLargerThanTheFirstMemory) {
  Start();
  const auto client = Connect();
  EXPECT_TRUE(RunsImage(*client, TypicalJob("pack", 3721, 2238)));
  EXPECT_TRUE(RunsImage(*client, TypicalJob("pack", 1, 1)));
}

TEST_F(Calls, AnOptionalResultCanBeLeftOut) {
  Start();
  const ImageJob job = TypicalJob("tiled_otsu", 70, 50, 70);
  const std::vector<uint32_t> source = SampleSource(job, 1);
  const auto without_the_first = [&](Backend& backend) {
    ImageResults results(job);
    ImageArrays arrays(job, source.data(), &results);
    arrays.call.results[0].room = nullptr;
    backend.Run(arrays.call);
    return results.words;
  };
  EXPECT_EQ(without_the_first(*Connect()), without_the_first(*twin_));
}

TEST_F(Calls, AResultMayHaveALengthThatOnlyTheBackendKnows) {
  StageSample sample("greys");
  greys::Sample(sample, 1, SamplePurpose::kTest);
  Start();
  EXPECT_TRUE(Throws("Declined", "stage", [&] { Connect()->Run(sample.call); }));
  Stop();
  ArrayStages().push_back(&greys::kStage);
  Start();
  Connect()->Run(sample.call);
  EXPECT_EQ(sample.results, NativeResults(greys::kStage, 1, SamplePurpose::kTest));
  Stop();
  ArrayStages().pop_back();
}

TEST_F(Calls, LinesGiveTheBackendsBits) {
  Start();
  for (const bool integer : {true, false}) {
    EXPECT_TRUE(RunsLines(*Connect(), TinyModel(1, integer), {9, 200, 31, 64}));
  }
}

TEST_F(Calls, ThousandsOfLinesGoInOneCall) {
  Start();
  EXPECT_TRUE(RunsLines(*Connect(), TinyModel(1), std::vector<int>(3000, 9)));
  EXPECT_EQ(twin_->calls, 1);
}

TEST_F(Calls, ALineThatTheModelDoesNotTakeStaysWithTheCaller) {
  Start();
  const ModelPtr model = TinyModel(1);
  SampleLines sample(*model, {20, 20, 20, 20}, 1);
  std::array<float, kGreyLevels> levels = {std::numeric_limits<float>::quiet_NaN()};
  sample.lines()[2].levels = levels.data();
  LineArrays arrays(model, sample.lines());
  arrays.widths[1] = TESSOCL_MAX_SIDE + 1;
  Connect()->Run(arrays.call);
  EXPECT_EQ(arrays.done, (std::vector{1, 0, 0, 1}));
}

TEST_F(Calls, WhatTheBackendThrowsArrivesAsItsKind) {
  twin_->before_work = [this] {
    switch (twin_->calls) {
      case 1:
        throw Declined("too wide");
      case 2:
        throw Stuck("no answer");
      case 3:
        throw std::bad_alloc();
      case 4:
        throw Failure(std::string(protocol::kMaxTextBytes + 1, 'x'));
      default:
        break;
    }
  };
  Start();
  const auto client = Connect();
  EXPECT_TRUE(Throws("Declined", "too wide", [&] { Works(*client); }));
  EXPECT_TRUE(Throws("Failure", "no answer", [&] { Works(*client); }));
  EXPECT_TRUE(Throws("Failure", "bad_alloc", [&] { Works(*client); }));
  EXPECT_TRUE(Throws("Failure", "xxxx", [&] { Works(*client); }));
  EXPECT_TRUE(Works(*client));
}

TEST_F(Calls, ThreadsShareAClient) {
  limits_.models = 2;
  Start();
  const auto client = Connect();
  std::vector<std::thread> threads;
  for (uint32_t seed = 0; seed < 8; ++seed) {
    threads.emplace_back([&client, seed] {
      const ModelPtr model = TinyModel(seed % 3);
      for (uint32_t round = 0; round < 10; ++round) {
        EXPECT_TRUE(RunsImage(*client, TypicalJob("grey", 90, 40), seed * 10 + round));
        EXPECT_TRUE(RunsLines(*client, model, {12, 30}, seed * 10 + round));
      }
    });
  }
  std::for_each(threads.begin(), threads.end(), std::mem_fn(&std::thread::join));
}

class Models : public ServerTest {
 protected:
  // The server's own copy, after a new client has offered the model.
  ModelPtr Offer(const ModelPtr& model) {
    Connect()->Prepare("network", model);
    ModelPtr copy = twin_->last_model();
    EXPECT_TRUE(copy->bytes() == model->bytes());
    return copy;
  }

  bool Holds(const ModelPtr& model) { return Ask({kPrepare}, *model) == protocol::Status::kDone; }

  protocol::Status Ask(const Call& call, const Model& named) {
    Peer peer = Greeted();
    peer.channel.Send(BytesOf(peer.Lay(call, named.identity())));
    return protocol::ReceiveReply(peer.channel).status;
  }
};

TEST_F(Models, EqualOnesFromSeveralClientsAreSentAndKeptOnce) {
  Start();
  EXPECT_FALSE(Holds(TinyModel(1)));
  const ModelPtr first = Offer(TinyModel(1));
  EXPECT_TRUE(Holds(TinyModel(1)));
  EXPECT_EQ(Offer(TinyModel(1)), first);
}

// The model with the lowest bit of one of its floats flipped.
ModelPtr WithFlippedBit(const Model& model, const void* place) {
  uint32_t word = 0;
  std::memcpy(&word, place, sizeof word);
  word ^= 1;
  std::string bytes = model.bytes();
  std::memcpy(&bytes.at(static_cast<const char*>(place) - model.bytes().data()), &word,
              sizeof word);
  return Model::FromBytes(bytes);
}

TEST_F(Models, AllThatDecidesTheBitsIsInTheIdentity) {
  Start();
  const ModelPtr integer = TinyModel(1);
  const ModelPtr real = TinyModel(1, false);
  const std::vector<ModelPtr> models = {
      integer,
      real,
      WithFlippedBit(*real, real->layers().back().weights[0]),
      WithFlippedBit(*integer, integer->layers().back().scales[0]),
      WithFlippedBit(*real, real->network().tanh_table + 100),
      WithFlippedBit(*real, real->network().logistic_table + 100),
      WithFlippedBit(*real, real->network().noise + 5),
      TinyModel(1, false, {DotOrder::kEightLanes, false}),
      TinyModel(1, false, {DotOrder::kSixteenFused, false}),
      TinyModel(1, false, {DotOrder::kSequential, true})};
  std::set<ModelPtr> copies;
  for (const ModelPtr& model : models) {
    copies.insert(Offer(model));
  }
  EXPECT_EQ(copies.size(), models.size());
}

TEST_F(Models, TheOneUsedLongestAgoIsDroppedAndCanComeBack) {
  limits_.models = 2;
  Start();
  Offer(TinyModel(1));
  const std::weak_ptr<const Model> second = Offer(TinyModel(2));
  EXPECT_TRUE(RunsLines(*Connect(), TinyModel(1), {20}));
  Offer(TinyModel(3));
  EXPECT_TRUE(Eventually([&] { return second.expired(); }));
  EXPECT_TRUE(Holds(TinyModel(1)));
  EXPECT_TRUE(Holds(TinyModel(3)));
  EXPECT_FALSE(Holds(TinyModel(2)));
  EXPECT_TRUE(RunsLines(*Connect(), TinyModel(2), {20}));
}

TEST_F(Models, OneSentUnderAnothersIdentityIsRefused) {
  Start();
  EXPECT_EQ(Ask({kPrepare, {TextInput("model", TinyModel(2)->bytes())}}, *TinyModel(1)),
            protocol::Status::kDeclined);
  EXPECT_FALSE(Holds(TinyModel(1)));
}

}  // namespace
}  // namespace tessocl
