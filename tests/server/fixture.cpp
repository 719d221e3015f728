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
    throw Failure(WithLastError("cannot create " + name));
  }
  return name;
}

testing::AssertionResult Verdict(bool equal) {
  return equal ? testing::AssertionSuccess()
               : testing::AssertionFailure() << "the results differ from the twins'";
}

}  // namespace

void TwinBackend::Run(Call& call) {
  ++calls;
  if (const std::lock_guard lock(mutex_); call.model) {
    last_model_ = call.model;
  }
  before_work();
  host_.Run(call);
}

std::string Peer::Lay(const Call& call, const std::string& identity) {
  protocol::Request request{{},
                            protocol::NameOf(call.stage),
                            protocol::NameOf(identity),
                            0,
                            0,
                            static_cast<uint32_t>(call.inputs.size()),
                            static_cast<uint32_t>(call.results.size())};
  std::string arrays;
  for (const Input& input : call.inputs) {
    const protocol::Place place = {request.input_bytes, input.bytes};
    std::copy_n(static_cast<const char*>(input.data), input.bytes, memory.At(place));
    request.input_bytes += RoundUp(input.bytes, protocol::kAlignment);
    arrays += Raw(protocol::Array{protocol::NameOf(input.name), input.type, 0, place});
  }
  for (const Result& result : call.results) {
    arrays += Raw(protocol::Array{protocol::NameOf(result.name), result.type, 0, {0, 0}});
  }
  return Raw(request) + arrays;
}

ModelPtr TwinBackend::last_model() {
  const std::lock_guard lock(mutex_);
  return last_model_;
}

ServerTest::ServerTest() : directory_(NewDirectory()) {
  limits_.timeout_seconds = kPatientSeconds;
}

ServerTest::~ServerTest() {
  Stop();
  std::filesystem::remove_all(directory_);
}

void ServerTest::Start(std::shared_ptr<Backend> backend) {
  stop_ = false;
  thread_ = std::thread([this, listener = std::make_unique<Listener>(path_),
                         service = std::make_shared<Service>(std::move(backend), limits_)] {
    listener->Serve(*service, stop_, 0);
    service->Drain(kPatientSeconds);
  });
}

void ServerTest::Stop() {
  stop_ = true;
  if (thread_.joinable()) {
    thread_.join();
  }
}

Peer ServerTest::Greeted() const {
  Channel channel(ConnectSocket(path_), kPatientSeconds);
  protocol::CheckGreeting(channel.Receive<protocol::Greeting>());
  protocol::ReceiveReply(channel);
  Descriptor file = channel.ReceiveDescriptor();
  return {std::move(channel), protocol::SharedMemory(std::move(file))};
}

ModelPtr TinyModel(uint32_t seed, bool integer, HostRounding rounding) {
  SampleShape shape;
  shape.integer = integer;
  shape.height = 12;
  shape.features = 4;
  shape.column_units = 8;
  shape.line_units = {8};
  shape.outputs = 11;
  shape.rounding = rounding;
  shape.max_width = 200;
  return SampleModel(shape, seed);
}

testing::AssertionResult RunsImage(Backend& backend, const ImageJob& job, uint32_t seed) {
  const std::vector<uint32_t> source = SampleSource(job, seed);
  ImageResults expected(job);
  ImageResults found(job);
  RunTwin(expected.Call(job, source.data()));
  ImageArrays arrays(job, source.data(), &found);
  backend.Run(arrays.call);
  return Verdict(found.words == expected.words);
}

testing::AssertionResult RunsLines(Backend& backend, const ModelPtr& model,
                                   const std::vector<int>& widths, uint32_t seed) {
  SampleLines expected(*model, widths, seed);
  SampleLines found(*model, widths, seed);
  LineArrays arrays(model, found.lines());
  backend.Run(arrays.call);
  for (size_t i = 0; i < widths.size(); ++i) {
    if (arrays.done.at(i) != 1) {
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

}  // namespace tessocl
