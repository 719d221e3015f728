// SPDX-License-Identifier: Apache-2.0

#include "server/fixture.h"

#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <utility>

#include "network/samples.h"
#include "network/twin.h"
#include "runtime/stopwatch.h"

namespace tessocl {
namespace {

// Not under $TMPDIR, which may be too long for a socket's path.
std::string NewDirectory() {
  std::string name = "/tmp/tessocl-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw Failure(WithErrno("cannot create " + name));
  }
  return name;
}

testing::AssertionResult Verdict(bool equal) {
  return equal ? testing::AssertionSuccess()
               : testing::AssertionFailure() << "the results differ from the twins'";
}

}  // namespace

void TwinBackend::RunImage(const ImageCall& call) {
  ++calls;
  EXPECT_NO_THROW(CheckJob(call.job));
  if (call.source == nullptr) {
    throw SourceLost();
  }
  before_work();
  RunTwin(call);
}

void TwinBackend::PrepareModel(const ModelPtr& model) {
  ++calls;
  const std::lock_guard lock(mutex_);
  last_model_ = model;
}

void TwinBackend::RunLines(const ModelPtr& model, TessOclFullLine* lines, size_t count) {
  PrepareModel(model);
  EXPECT_LE(count, protocol::kMaxLines);
  for (TessOclFullLine* line = lines; line != lines + count; ++line) {
    ASSERT_TRUE(model->Takes(*line));
    before_work();
    RunLineOnHost(*model, *line);
    line->done = 1;
  }
}

ModelPtr TwinBackend::last_model() {
  const std::lock_guard lock(mutex_);
  return last_model_;
}

ServerTest::ServerTest() : directory_(NewDirectory()) {
  limits_.timeout_seconds = kPatientSeconds;
  limits_.grace_seconds = kPatientSeconds;
  limits_.tick_seconds = 0.01;
}

ServerTest::~ServerTest() {
  Stop();
  std::filesystem::remove_all(directory_);
}

void ServerTest::Start(std::shared_ptr<Backend> backend) {
  stop_ = false;
  thread_ = std::thread([this, server = std::make_unique<Server>(path_, std::move(backend),
                                                                 limits_)] { server->Run(stop_); });
}

void ServerTest::Stop() {
  stop_ = true;
  if (thread_.joinable()) {
    thread_.join();
  }
}

Socket ServerTest::Greeted() const {
  Socket socket = Socket::Connect(path_, kPatientSeconds);
  protocol::CheckGreeting(socket.Receive<protocol::Greeting>());
  EXPECT_EQ(protocol::ReceiveReply(socket).status, protocol::Status::kGoOn);
  return socket;
}

ModelPtr TinyModel(uint32_t seed, bool integer, HostHabits habits) {
  SampleShape shape;
  shape.integer = integer;
  shape.height = 12;
  shape.features = 4;
  shape.column_units = 8;
  shape.line_units = {8};
  shape.outputs = 11;
  shape.habits = habits;
  shape.max_width = 200;
  return SampleModel(shape, seed);
}

testing::AssertionResult RunsImage(Backend& backend, const ImageJob& job, uint32_t seed) {
  const std::vector<uint32_t> source = SampleSource(job, seed);
  ImageResults expected(job);
  ImageResults found(job);
  RunTwin(expected.Call(job, source.data()));
  backend.RunImage(found.Call(job, source.data()));
  return Verdict(found.words == expected.words);
}

testing::AssertionResult RunsLines(Backend& backend, const ModelPtr& model,
                                   const std::vector<int>& widths, uint32_t seed) {
  SampleLines expected(*model, widths, seed);
  SampleLines found(*model, widths, seed);
  backend.RunLines(model, found.lines().data(), widths.size());
  for (size_t i = 0; i < widths.size(); ++i) {
    if (found.lines()[i].done != 1) {
      return testing::AssertionFailure() << "line " << i << " is not done";
    }
    RunLineOnHost(*model, expected.lines()[i]);
  }
  return Verdict(found.OutputBits() == expected.OutputBits());
}

testing::AssertionResult Works(Backend& backend) {
  return RunsImage(backend, TypicalJob("grey", 33, 7));
}

std::string Thrown(const std::function<void()>& work) {
  try {
    work();
    return "";
  } catch (const Declined& error) {
    return std::string("Declined: ") + error.what();
  } catch (const Stuck& error) {
    return std::string("Stuck: ") + error.what();
  } catch (const Failure& error) {
    return std::string("Failure: ") + error.what();
  }
}

testing::AssertionResult Throws(const std::string& kind, const std::string& words,
                                const std::function<void()>& work) {
  const std::string thrown = Thrown(work);
  if (thrown.rfind(kind, 0) == 0 && thrown.find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "it threw \"" << thrown << '"';
}

bool Eventually(const std::function<bool()>& condition) {
  const Stopwatch stopwatch;
  while (!condition()) {
    if (stopwatch.Milliseconds() > kPatientSeconds * 1000) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

protocol::Request ImageRequest(const ImageJob& job) {
  protocol::Request request = protocol::RequestFor({job, ""});
  request.wanted = (1U << kMostResults) - 1;
  return request;
}

}  // namespace tessocl
