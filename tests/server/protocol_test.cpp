// SPDX-License-Identifier: Apache-2.0
//
// Messages that are beyond a limit or malformed, in both directions.

#include <sys/socket.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <map>
#include <random>

#include "image/stage_names.h"
#include "network/samples.h"
#include "server/fixture.h"
#include "support/device.h"

namespace tessocl {
namespace {

using protocol::Call;
using protocol::LineHead;
using protocol::Request;
using protocol::RequestFor;
using protocol::Status;

class Requests : public ServerTest {
 protected:
  // The first reply. The server asks for no data that it would have to find room for.
  std::string Refusal(const std::string& message) {
    const int calls = twin_->calls;
    const Socket socket = Greeted();
    socket.Send({BytesOf(message)});
    const protocol::Reply reply = protocol::ReceiveReply(socket);
    EXPECT_EQ(twin_->calls, calls);
    return reply.status == Status::kDeclined ? reply.text : "";
  }

  bool Refuses(const std::string& message, const std::string& words) {
    return Refusal(message).find(words) != std::string::npos;
  }

  // Says all of `message` at once, and returns all that the server says until it hangs up.
  std::string Converse(const std::string& message) {
    const Socket socket = Socket::Connect(path_, kPatientSeconds);
    Thrown([&] { socket.Send({BytesOf(message)}); });
    shutdown(socket.number(), SHUT_WR);
    std::string answer;
    EXPECT_TRUE(Throws("Failure", "closed", [&] {
      for (;;) {
        answer += socket.Receive<char>();
      }
    }));
    return answer;
  }
};

TEST_F(Requests, ImagesBeyondALimitAreRefused) {
  Start();
  const auto changed = [](const std::function<void(Request&)>& change) {
    Request request = ImageRequest(TypicalJob("pack", 64, 64));
    change(request);
    return Raw(request);
  };
  EXPECT_EQ(Refusal(changed([](Request&) {})), "");
  EXPECT_TRUE(Refuses(changed([](Request& r) { r.job.width = TESSOCL_MAX_SIDE + 1; }), "side"));
  EXPECT_TRUE(Refuses(changed([](Request& r) { r.job.height = -1; }), "side"));
  EXPECT_TRUE(Refuses(changed([](Request& r) { r.job.left = 1; }), "rectangle"));
  EXPECT_TRUE(Refuses(changed([](Request& r) { r.job.stride = INT32_MAX; }), "2 GB"));
  EXPECT_TRUE(Refuses(changed([](Request& r) { r.job.parameters[7] = 1; }), "parameter"));
  EXPECT_TRUE(Refuses(Raw(ImageRequest(TypicalJob("pack", 10000, 10000))), "512 MB"));
}

TEST_F(Requests, UnknownCallsAndStagesAreRefused) {
  Start();
  Request request;
  for (const char letter : {'\0', 'a'}) {
    request.stage.fill(letter);
    EXPECT_TRUE(Refuses(Raw(request), "stage"));
  }
  request.call = static_cast<Call>(5);
  EXPECT_TRUE(Refuses(Raw(request), "call"));
}

TEST_F(Requests, ModelsAndLinesBeyondALimitAreRefused) {
  Start();
  const ModelPtr model = TinyModel(1);
  for (const uint32_t size : {0U, uint32_t{Model::kMaxBytes + 1}, UINT32_MAX}) {
    Request request = RequestFor(Call::kPrepareModel, *model, 0);
    request.model_bytes = size;
    EXPECT_TRUE(Refuses(Raw(request), "model")) << size;
  }
  Connect()->PrepareModel(model);
  for (const uint32_t count : {0U, uint32_t{protocol::kMaxLines + 1}, UINT32_MAX}) {
    EXPECT_TRUE(Refuses(Raw(RequestFor(Call::kRunLines, *model, count)), "1024 lines")) << count;
  }
  const std::string one_line = Raw(RequestFor(Call::kRunLines, *model, 1));
  EXPECT_EQ(Refusal(one_line + Raw(LineHead{20})), "");
  for (const int width : {0, -20, TESSOCL_MAX_SIDE + 1, INT32_MAX}) {
    EXPECT_TRUE(Refuses(one_line + Raw(LineHead{width}), "width")) << width;
  }
  for (const float level : {128.0F, 0.5F, std::numeric_limits<float>::quiet_NaN()}) {
    EXPECT_TRUE(Refuses(one_line + Raw(LineHead{20, {level}}), "levels"));
  }
}

TEST_F(Requests, LinesWhoseOutputsAreTooLargeTogetherAreRefused) {
  Start();
  SampleShape shape;
  shape.line_units = {8};
  shape.outputs = 4000;
  const ModelPtr model = SampleModel(shape, 1);
  Connect()->PrepareModel(model);
  std::string message = Raw(RequestFor(Call::kRunLines, *model, 100));
  for (int line = 0; line < 100; ++line) {
    message += Raw(LineHead{3000});
  }
  EXPECT_TRUE(Refuses(message, "too large"));
}

TEST_F(Requests, AClientOfAnotherVersionOrProtocolIsDropped) {
  Start();
  const std::string greeting = Converse("");
  Request request;
  request.greeting.version += 1;
  EXPECT_EQ(Converse(Raw(request)), greeting);
  EXPECT_EQ(Converse(std::string(1000, 'G')), greeting);
  EXPECT_EQ(twin_->calls, 0);
  EXPECT_TRUE(Works(*Connect()));
}

// Changes a few bits or words, mostly near the start where the sizes are, or cuts the end off.
std::string Mutated(std::string message, std::mt19937& random) {
  constexpr std::array<uint32_t, 12> kEdges = {0,     1,     3,          32,         1024,     1025,
                                               32767, 32768, 0x7fffffff, 0x7fc00000, 1U << 31, ~0U};
  for (unsigned changes = 1 + random() % 3; changes != 0; --changes) {
    const size_t reach = std::min(message.size(), size_t{32} << random() % 12);
    const size_t place = random() % reach;
    if (random() % 2 == 0) {
      message[place] = static_cast<char>(message[place] ^ 1 << random() % 8);
    } else {
      message.replace(place / 4 * 4, 4, Raw(kEdges[random() % kEdges.size()]));
    }
  }
  if (random() % 8 == 0) {
    message.resize(random() % message.size());
  }
  return message;
}

std::string ImageMessage(const ImageJob& job) {
  const std::vector<uint32_t> source = SampleSource(job, 1);
  return Raw(ImageRequest(job)) +
         std::string(reinterpret_cast<const char*>(source.data()), CheckJob(job).source);
}

// One line of a model that the server has yet to see. The identity is right for any bytes.
std::string LineMessage(const Model& like, const std::string& model_bytes) {
  Request request = RequestFor(Call::kRunLines, like, 1);
  Hash(BytesOf(model_bytes)).copy(request.identity.data(), kHashLength);
  request.model_bytes = static_cast<uint32_t>(model_bytes.size());
  return Raw(request) + Raw(LineHead{20}) + model_bytes + std::string(like.PixelBytes(20), 'a');
}

int FuzzRounds() {
  return SlowTests() ? 100000 : 3000;
}

// TwinBackend checks each call that gets through, and uses all of its memory.
TEST_F(Requests, MutatedOnesCostOnlyTheirConnection) {
  limits_.models = 0;
  limits_.buffer_bytes = 4 << 20;
  Start();
  const std::array<ModelPtr, 2> models = {TinyModel(1), TinyModel(1, false)};
  std::mt19937 random(1);
  for (int round = 0; round < FuzzRounds(); ++round) {
    SCOPED_TRACE(round);
    const Model& model = *models[random() % 2];
    const ImageStage& stage = *ImageStages()[random() % ImageStages().size()];
    Converse(round % 3 == 0   ? Mutated(ImageMessage(TypicalJob(stage, 48, 40, 70)), random)
             : round % 3 == 1 ? Mutated(LineMessage(model, model.bytes()), random)
                              : LineMessage(model, Mutated(model.bytes(), random)));
  }
  EXPECT_GT(twin_->calls, FuzzRounds() / 10);
  EXPECT_LT(twin_->calls, FuzzRounds() * 9 / 10);
  EXPECT_TRUE(Works(*Connect()));
}

class Replies : public Requests {
 protected:
  // Runs `work` against a server that says the next of `answers` on each connection, and no more.
  std::string Against(const std::vector<std::string>& answers,
                      const std::function<void(Backend&)>& work) {
    const Listener listener(directory_ + "/mock");
    std::atomic<bool> over = false;
    std::thread mock([&] {
      std::vector<Socket> sockets;
      while (!over) {
        if (auto socket = listener.Accept(0.001, kPatientSeconds)) {
          Thrown([&] { socket->Send({BytesOf(answers.at(sockets.size()))}); });
          shutdown(socket->number(), SHUT_WR);
          sockets.push_back(std::move(*socket));
        }
      }
    });
    std::string thrown =
        Thrown([&] { work(*ConnectToServer(directory_ + "/mock", kPatientSeconds)); });
    over = true;
    mock.join();
    return thrown;
  }

  static std::string Says(Status status, uint32_t text_bytes = 0) {
    return Raw(protocol::ReplyHead{status, text_bytes});
  }

  const std::string hello_ = Raw(protocol::Greeting()) + Says(Status::kGoOn);
};

TEST_F(Replies, AServerOfAnotherVersionOrProtocolIsNamed) {
  const auto nothing = [](Backend&) {};
  const std::string prefix = "Failure: the server at " + directory_ + "/mock: the peer speaks ";
  EXPECT_EQ(Against({hello_}, nothing), "");
  EXPECT_EQ(Against({Raw(protocol::Greeting{protocol::kMagic, 77})}, nothing),
            prefix + "version 77 of the protocol, not " + std::to_string(protocol::kVersion));
  EXPECT_EQ(Against({"220 welcome\r\n"}, nothing), prefix + "another protocol");
}

TEST_F(Replies, MalformedOnesAreFailures) {
  const std::map<std::string, std::string> cases = {
      {Says(Status::kDeclined, protocol::kMaxTextBytes + 1), "malformed"},
      {Says(Status::kDone, UINT32_MAX), "malformed"},
      {Says(static_cast<Status>(7)), "malformed"},
      {Says(Status::kSendModel), "out of order"},
      {Says(Status::kDone), "out of order"},
      {Says(Status::kGoOn) + Says(Status::kResults) + "half", "closed"},
      {Says(Status::kGoOn) + Says(Status::kResults) + Raw(protocol::ResultLengths{1}),
       "malformed"}};
  for (const auto& [reply, words] : cases) {
    const std::string thrown = Against({hello_, hello_ + reply}, Works);
    EXPECT_TRUE(thrown.rfind("Failure", 0) == 0 && thrown.find(words) != std::string::npos)
        << thrown;
  }
}

TEST_F(Replies, NoLineIsDoneUnlessTheWholeAnswerArrives) {
  Start();
  const ModelPtr model = TinyModel(1);
  const std::string answer = Converse(LineMessage(*model, model->bytes()));
  for (size_t size = 0; size <= answer.size(); ++size) {
    SampleLines sample(*model, {20}, 1);
    const std::string thrown = Against({hello_, answer.substr(0, size)}, [&](Backend& client) {
      client.RunLines(model, sample.lines().data(), 1);
    });
    EXPECT_EQ(thrown.empty(), size == answer.size()) << size;
    EXPECT_EQ(sample.lines()[0].done == 1, size == answer.size()) << size;
  }
}

TEST_F(Replies, MutatedOnesEndTheCall) {
  Start();
  const ModelPtr model = TinyModel(1);
  const std::string answer = Converse(LineMessage(*model, model->bytes()));
  std::mt19937 random(2);
  std::map<std::string, int> outcomes;
  for (int round = 0; round < FuzzRounds() / 5; ++round) {
    SampleLines sample(*model, {20}, 1);
    const std::string thrown = Against({hello_, Mutated(answer, random)}, [&](Backend& client) {
      client.RunLines(model, sample.lines().data(), 1);
    });
    ++outcomes[thrown.substr(0, thrown.find(':'))];
    ASSERT_TRUE(sample.lines()[0].done == 0 || sample.lines()[0].done == 1) << round;
  }
  EXPECT_GT(outcomes[""], 0);
  EXPECT_GT(outcomes["Failure"], 0);
  EXPECT_EQ(outcomes["Stuck"], 0);
}

}  // namespace
}  // namespace tessocl
