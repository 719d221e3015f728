// SPDX-License-Identifier: Apache-2.0
//
// Either side stalls, dies, is overloaded or stops; and the socket's file.

#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <future>
#include <optional>

#include "image/stage_names.h"
#include "server/fixture.h"

namespace tessocl {
namespace {

namespace fs = std::filesystem;

class Connections : public ServerTest {
 protected:
  // A client that has sent only part of its request.
  Peer HalfwayThroughACall() const {
    Peer peer = Greeted();
    peer.channel.Send(BytesOf(Raw(protocol::Request()).substr(0, 20)));
    return peer;
  }

  // One that has asked for an image of 2.5 MB, and reads no answer.
  Peer Deaf() const {
    const ImageJob job = TypicalJob("grey", 800, 800);
    Peer peer = Greeted();
    peer.channel.Send(
        BytesOf(peer.Lay(ImageArrays(job, SampleSource(job, 1).data(), nullptr).call)));
    return peer;
  }

  // The backend then waits in each call until release_ is set.
  void HoldTheBackend() {
    twin_->before_work = [released = release_.get_future().share()] { released.wait(); };
  }

  static bool ComesToWork(Backend& client) {
    return Eventually([&] { return Thrown([&] { EXPECT_TRUE(Works(client)); }).empty(); });
  }

  std::promise<void> release_;
};

TEST_F(Connections, OthersAreServedWhileClientsStall) {
  Start();
  const std::array peers = {Greeted(), HalfwayThroughACall(), Deaf()};
  EXPECT_TRUE(Works(*Connect()));
}

TEST_F(Connections, AStalledClientIsDropped) {
  limits_.timeout_seconds = 0.05;
  Start();
  EXPECT_TRUE(Throws("Failure", "closed", [&] { Greeted().channel.Receive<char>(); }));
  EXPECT_TRUE(Throws("Failure", "closed", [&] { HalfwayThroughACall().channel.Receive<char>(); }));
}

TEST_F(Connections, ATrickleDoesNotProlongTheTimeout) {
  limits_.timeout_seconds = 0.2;
  Start();
  EXPECT_TRUE(Throws("Failure", "closed", [&] {
    const Peer peer = HalfwayThroughACall();
    Eventually([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      peer.channel.Send(BytesOf("a"));
      return false;
    });
  }));
}

TEST_F(Connections, ClientsThatDieLeaveTheirMemoryAndTheirPlaces) {
  limits_.buffer_bytes = 4 << 20;
  limits_.queue_seconds = kPatientSeconds;
  Start();
  for (int client = 0; client < 50; ++client) {
    Deaf();
  }
  EXPECT_TRUE(Works(*Connect()));
}

TEST_F(Connections, AClientMayDieWhileItsWorkRuns) {
  HoldTheBackend();
  Start();
  Deaf();
  ASSERT_TRUE(Eventually([&] { return twin_->calls == 1; }));
  release_.set_value();
  EXPECT_TRUE(Works(*Connect()));
}

TEST_F(Connections, TooManyCallsAreDeclinedUntilOneEnds) {
  limits_.calls = 2;
  HoldTheBackend();
  Start();
  const std::array peers = {Deaf(), Deaf(), Greeted()};
  ASSERT_TRUE(Eventually([&] { return twin_->calls == 2; }));
  const auto client = Connect();
  for (int call = 0; call < 10; ++call) {
    EXPECT_TRUE(Throws("Declined", "too many calls", [&] { Works(*client); }));
  }
  release_.set_value();
  EXPECT_TRUE(ComesToWork(*client));
}

TEST_F(Connections, ACallIsDeclinedWhileOthersHoldTheMemory) {
  limits_.buffer_bytes = 4 << 20;
  limits_.queue_seconds = 0.01;
  HoldTheBackend();
  Start();
  const Peer holder = Deaf();
  ASSERT_TRUE(Eventually([&] { return twin_->calls == 1; }));
  const auto client = Connect();
  EXPECT_TRUE(
      Throws("Declined", "no memory", [&] { RunsImage(*client, TypicalJob("grey", 800, 800)); }));
  release_.set_value();
  EXPECT_TRUE(ComesToWork(*client));
  EXPECT_TRUE(
      Throws("Declined", "no memory", [&] { RunsImage(*client, TypicalJob("grey", 1100, 1000)); }));
}

TEST_F(Connections, OneThatWasClosedWhileIdleIsMadeAgain) {
  limits_.timeout_seconds = 0.2;
  Start();
  const auto client = Connect();
  EXPECT_THROW(Greeted().channel.Receive<char>(), Hangup);
  EXPECT_TRUE(Works(*client));
}

TEST_F(Connections, TheMemoryOfOneThatWasDroppedGoesToNoOther) {
  limits_.timeout_seconds = 0.2;
  Start();
  Peer dropped = Greeted();
  *dropped.memory.At({0, 1}) = 'a';
  EXPECT_THROW(dropped.channel.Receive<char>(), Hangup);
  EXPECT_EQ(*Greeted().memory.At({0, 1}), 0);
}

TEST_F(Connections, AnAbsentServerIsAFailureThatNamesThePath) {
  EXPECT_TRUE(Throws("Failure", path_ + ": nothing listens", [&] { Connect(); }));
  EXPECT_TRUE(Throws("Failure", "a socket's path", [] { ConnectToServer(std::string(200, 'a')); }));
}

TEST_F(Connections, AStuckServerIsWaitedForOnce) {
  HoldTheBackend();
  Start();
  std::shared_ptr<Backend> client;
  ASSERT_TRUE(
      Eventually([&] { return Thrown([&] { client = ConnectToServer(path_, 0.1); }).empty(); }));
  EXPECT_TRUE(Throws("Stuck", "timed out", [&] { Works(*client); }));
  EXPECT_TRUE(client->given_up());
  EXPECT_TRUE(Throws("Declined", "given up", [&] { Works(*client); }));
  release_.set_value();
}

TEST_F(Connections, AClientSurvivesARestartButNotThreeFailuresInARow) {
  limits_.timeout_seconds = 0.2;
  Start();
  const auto client = Connect();
  const ModelPtr model = TinyModel(1);
  for (const int failures : {2, 2, 3}) {
    EXPECT_TRUE(RunsLines(*client, model, {20}));
    // In one process, only their timeout ends the connections.
    EXPECT_THROW(Greeted().channel.Receive<char>(), Hangup);
    Stop();
    for (int call = 0; call < failures; ++call) {
      EXPECT_TRUE(Throws("Failure", "nothing listens", [&] { Works(*client); }));
    }
    Start();
  }
  EXPECT_TRUE(client->given_up());
}

TEST_F(Connections, AStoppingServerFinishesTheCallsInProgress) {
  HoldTheBackend();
  Start();
  std::thread caller([&] { EXPECT_TRUE(Works(*Connect())); });
  EXPECT_TRUE(Eventually([&] { return twin_->calls == 1; }));
  std::atomic<bool> stopped = false;
  std::thread stopper([&] {
    Stop();
    stopped = true;
  });
  EXPECT_TRUE(Eventually([&] { return !fs::exists(path_); }));
  EXPECT_FALSE(stopped);
  release_.set_value();
  caller.join();
  stopper.join();
}

TEST_F(Connections, AStalledClientDoesNotKeepTheServerFromStopping) {
  Start();
  const Peer halfway = HalfwayThroughACall();
  Stop();
  // The connection's own timeout is far off, so it is still open.
  EXPECT_NO_THROW(halfway.channel.Send(BytesOf("a")));
}

TEST_F(Connections, TheServerEndsWhenItsDeviceIsGivenUp) {
  Start();
  twin_->broken = true;
  EXPECT_TRUE(Eventually([&] { return !fs::exists(path_); }));
}

using SocketFile = ServerTest;

TEST_F(SocketFile, IsPrivateWhateverTheUmask) {
  const mode_t before = umask(0);
  Start();
  umask(before);
  EXPECT_EQ(fs::status(path_).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(SocketFile, OfADeadServerIsReplaced) {
  ListenAt(path_);
  ASSERT_TRUE(fs::is_socket(path_));
  Start();
  EXPECT_TRUE(Works(*Connect()));
}

TEST_F(SocketFile, OfALiveServerIsLeftAlone) {
  Start();
  EXPECT_TRUE(Throws("Failure", "already listens", [&] { const Listener second(path_); }));
  EXPECT_TRUE(Works(*Connect()));
}

TEST_F(SocketFile, NeverTakesThePlaceOfAnotherFile) {
  Start();
  std::ofstream(path_ + ".new") << "notes";
  fs::rename(path_ + ".new", path_);
  Stop();
  EXPECT_TRUE(Throws("Failure", "is not a socket", [&] { Start(); }));
  EXPECT_EQ(fs::file_size(path_), 5);
}

TEST_F(SocketFile, IsStillFoundAfterTheClientChangesItsDirectory) {
  Start();
  const fs::path before = fs::current_path();
  fs::current_path(directory_);
  const auto client = ConnectToServer("socket", kPatientSeconds);
  fs::current_path(before);
  EXPECT_TRUE(Works(*client));
}

}  // namespace
}  // namespace tessocl
