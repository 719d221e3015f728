// SPDX-License-Identifier: Apache-2.0
//
// Messages that are beyond a limit or malformed, in both directions, and memory that changes.

#include <cstring>
#include <map>
#include <random>

#include <unistd.h>

#include "network/samples.h"
#include "server/fixture.h"
#include "support/device.h"

namespace tessocl {
namespace {

using protocol::Array;
using protocol::Place;
using protocol::Request;
using protocol::Status;

class Requests : public ServerTest {
 protected:
  // The reason for which the server declines a call of the real client.
  std::string Refusal(Call call) {
    const std::string thrown = Thrown([&] { Connect()->Run(call); });
    return thrown.rfind("Declined", 0) == 0 ? thrown : "";
  }
};

TEST_F(Requests, ImagesBeyondALimitAreRefused) {
  limits_.call_bytes = 1 << 20;
  Start();
  const std::vector<char> source(1 << 21);
  const auto refuses = [&](const std::function<void(ImageArrays&)>& change, const char* words) {
    ImageResults results(TypicalJob("pack", 64, 64));
    ImageArrays arrays(TypicalJob("pack", 64, 64), source.data(), &results);
    change(arrays);
    return Refusal(arrays.call).find(words) != std::string::npos;
  };
  EXPECT_FALSE(refuses([](ImageArrays&) {}, "Declined"));
  EXPECT_TRUE(refuses([](ImageArrays& a) { a.shape[0] = TESSOCL_MAX_SIDE + 1; }, "side"));
  EXPECT_TRUE(refuses([](ImageArrays& a) { a.shape[1] = -1; }, "side"));
  EXPECT_TRUE(refuses([](ImageArrays& a) { a.shape[4] = 1; }, "rectangle"));
  EXPECT_TRUE(refuses([](ImageArrays& a) { a.shape[3] = INT32_MAX; }, "2 GB"));
  EXPECT_TRUE(refuses([](ImageArrays& a) { a.call.inputs[1].bytes = 8; }, "parameters"));
  EXPECT_TRUE(refuses([](ImageArrays& a) { --a.call.inputs[2].bytes; }, "size"));
  EXPECT_TRUE(refuses([](ImageArrays& a) { a.call.inputs[0].type = TESSOCL_WORDS; }, "type"));
  EXPECT_TRUE(refuses([](ImageArrays& a) { a.call.results[0].name = "other"; }, "result"));
  EXPECT_TRUE(refuses([](ImageArrays& a) { a.call.stage = "other"; }, "stage"));
  EXPECT_TRUE(refuses([](ImageArrays& a) { a.call.inputs[2].bytes = 1 << 21; }, "too large"));
}

TEST_F(Requests, LinesThatDoNotFitTheirArraysAreRefused) {
  Start();
  const ModelPtr model = TinyModel(1);
  SampleLines sample(*model, {20}, 1);
  LineArrays arrays(model, sample.lines());
  EXPECT_EQ(Refusal(arrays.call), "");
  arrays.widths[0] = 24;
  EXPECT_NE(Refusal(arrays.call).find("size"), std::string::npos);
  arrays.call.inputs.erase(arrays.call.inputs.begin() + 1);
  EXPECT_NE(Refusal(arrays.call).find("lacks"), std::string::npos);
  arrays.call.model = nullptr;
  EXPECT_NE(Refusal(arrays.call).find("model"), std::string::npos);
}

TEST_F(Requests, LinesWhoseOutputsAreTooLargeTogetherAreRefused) {
  limits_.call_bytes = 1 << 20;
  Start();
  const ModelPtr model = SampleModel({true, 12, 4, 8, {8}, 4000, {}}, 1);
  SampleLines sample(*model, {150, 150}, 1);
  EXPECT_NE(Refusal(LineArrays(model, sample.lines()).call).find("too large"), std::string::npos);
}

TEST_F(Requests, AnArrayOutsideTheMemoryIsRefused) {
  Start();
  for (const Place place :
       {Place{0, 129}, Place{192, 0}, Place{4, 4}, Place{64, UINT64_MAX - 10}}) {
    Peer peer = Greeted();
    Request request;
    request.input_bytes = 128;
    request.input_count = 1;
    peer.channel.Send(BytesOf(Raw(request) + Raw(Array{{}, TESSOCL_BYTES, 0, place})));
    EXPECT_NE(protocol::ReceiveReply(peer.channel).text.find("outside"), std::string::npos);
  }
  EXPECT_EQ(twin_->calls, 0);
}

TEST_F(Requests, AClientOfAnotherVersionOrProtocolIsDropped) {
  Start();
  Request request;
  request.greeting.version += 1;
  for (const std::string& message : {Raw(request), std::string(1000, 'G')}) {
    const Peer peer = Greeted();
    peer.channel.Send(BytesOf(message));
    EXPECT_THROW(peer.channel.Receive<char>(), Hangup);
  }
  EXPECT_EQ(twin_->calls, 0);
  EXPECT_TRUE(Works(*Connect()));
}

TEST_F(Requests, NumbersThatChangeAfterTheRequestAreNotSeen) {
  const ImageJob job = TypicalJob("grey", 40, 30);
  const std::vector<uint32_t> source = SampleSource(job, 1);
  ImageResults results(job);
  std::optional<Peer> peer;
  twin_->before_work = [&] { std::memset(peer->memory.At({0, 32}), 0x7f, 32); };
  Start();
  peer = Greeted();
  peer->channel.Send(BytesOf(peer->Lay(ImageArrays(job, source.data(), &results).call)));
  EXPECT_EQ(protocol::ReceiveReply(peer->channel).status, Status::kDone);
}

#ifdef __linux__
TEST_F(Requests, AClientCannotTakeTheMemoryAway) {
  Start();
  Peer peer = Greeted();
  peer.memory.At({0, 1});
  EXPECT_NE(ftruncate(peer.memory.file().number(), 0), 0);
}
#endif

// Changes a few bits or words, mostly near the start where the sizes are.
void Mutate(char* bytes, size_t size, std::mt19937& random) {
  constexpr std::array<uint32_t, 12> kEdges = {0,     1,     3,          32,         1024,     1025,
                                               32767, 32768, 0x7fffffff, 0x7fc00000, 1U << 31, ~0U};
  for (unsigned changes = 1 + random() % 3; changes != 0; --changes) {
    const size_t place = random() % std::min(size, size_t{32} << random() % 12);
    if (random() % 2 == 0) {
      bytes[place] = static_cast<char>(bytes[place] ^ 1 << random() % 8);
    } else {
      std::memcpy(bytes + place / 4 * 4, &kEdges[random() % kEdges.size()], 4);
    }
  }
}

int FuzzRounds() {
  return SlowTests() ? 100000 : 3000;
}

// The native back end uses all of the memory of each call that gets through.
TEST_F(Requests, MutatedOnesCostOnlyTheirConnection) {
  limits_.models = 0;
  limits_.buffer_bytes = 16 << 20;
  Start();
  const std::array<ModelPtr, 2> models = {TinyModel(1), TinyModel(1, false)};
  std::mt19937 random(1);
  int done = 0;
  for (int round = 0; round < FuzzRounds(); ++round) {
    const ModelPtr& model = models[random() % 2];
    const ImageJob job = TypicalJob(*ImageStages()[random() % ImageStages().size()], 48, 40, 70);
    const std::vector<uint32_t> source = SampleSource(job, 1);
    ImageResults results(job);
    SampleLines sample(*model, {20}, 1);
    const ImageArrays image(job, source.data(), &results);
    LineArrays lines(model, sample.lines());
    std::string bytes = model->bytes();
    if (round % 5 == 0) {
      Mutate(bytes.data(), bytes.size(), random);
    }
    lines.call.inputs.push_back(TextInput("model", bytes));
    Peer peer = Greeted();
    std::string message = peer.Lay(round % 5 > 2 ? image.call : lines.call,
                                   round % 5 > 2 ? "" : Hash(BytesOf(bytes)));
    if (round % 5 != 0) {
      Mutate(round % 2 == 0 ? message.data() : peer.memory.At({0, 2048}),
             round % 2 == 0 ? message.size() : 2048, random);
    }
    Thrown([&] {
      peer.channel.Send(BytesOf(message));
      shutdown(peer.channel.number(), SHUT_WR);
      done += protocol::ReceiveReply(peer.channel).status == Status::kDone ? 1 : 0;
    });
  }
  EXPECT_GT(done, FuzzRounds() / 10);
  EXPECT_LT(done, FuzzRounds() * 9 / 10);
  EXPECT_TRUE(Works(*Connect()));
}

// What a client throws if each connection has that greeting and then that answer, and no more.
std::string Against(const std::string& answer, const protocol::Greeting& greeting = {}) {
  std::vector<Channel> ends;
  const auto connect = [&] {
    auto [ours, theirs] = Channel::Pair();
    const Channel& server = ends.emplace_back(std::move(theirs), kPatientSeconds);
    server.Send(BytesOf(Raw(greeting) + Raw(protocol::ReplyHead())));
    server.SendDescriptor(NewSharedFile());
    server.Send(BytesOf(answer));
    shutdown(server.number(), SHUT_WR);
    return Channel(std::move(ours), kPatientSeconds);
  };
  return Thrown([&] {
    std::array<char, 64> room{};
    Call call{"any", {}, {{"result", TESSOCL_BYTES, [&](size_t bytes) {
                             return bytes == room.size() ? room.data() : nullptr;
                           }}}};
    Client({"the mock", connect, 3}).Run(call);
  });
}

std::string Says(Status status, uint32_t text_bytes = 0) {
  return Raw(protocol::ReplyHead{status, text_bytes});
}

TEST(Replies, AServerOfAnotherVersionOrProtocolIsNamed) {
  const std::string prefix = "Failure: the mock: the peer speaks ";
  EXPECT_EQ(Against("", {protocol::kMagic, 77}),
            prefix + "version 77 of the protocol, not " + std::to_string(protocol::kVersion));
  EXPECT_EQ(Against("", {220}), prefix + "another protocol");
}

TEST(Replies, MalformedOnesEndTheCall) {
  const std::string right = Says(Status::kDone) + Raw(Place{0, 64});
  EXPECT_EQ(Against(right), "");
  const std::map<std::string, std::string> cases = {
      {Says(Status::kDeclined, protocol::kMaxTextBytes + 1), "malformed"},
      {Says(static_cast<Status>(7)), "malformed"},
      {Says(Status::kSendModel), "Failure"},
      {Says(Status::kDone) + Raw(Place{0, 65}), "no room"},
      {Says(Status::kDone) + Raw(Place{UINT64_MAX - 5, 64}), "too large"},
      {Says(Status::kDone) + Raw(Place()), "lacks a result"}};
  for (const auto& [reply, words] : cases) {
    EXPECT_NE(Against(reply).find(words), std::string::npos) << words;
  }
  for (size_t size = 0; size < right.size(); ++size) {
    EXPECT_NE(Against(right.substr(0, size)).find("closed"), std::string::npos) << size;
  }
  std::mt19937 random(2);
  for (int round = 0; round < FuzzRounds() / 5; ++round) {
    std::string reply = right;
    Mutate(reply.data(), reply.size(), random);
    EXPECT_NE(Against(reply).rfind("Stuck", 0), 0U);
  }
}

}  // namespace
}  // namespace tessocl
