// SPDX-License-Identifier: Apache-2.0
//
// A server in the test's own process, whose backend is the host's twins.

#ifndef TESSOCL_TESTS_SERVER_FIXTURE_H_
#define TESSOCL_TESTS_SERVER_FIXTURE_H_

#include <gtest/gtest.h>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "native/native_backend.h"
#include "server/client.h"
#include "server/listener.h"
#include "support/calls.h"

namespace tessocl {

// A timeout that only a hang reaches, however busy the machine is.
constexpr double kPatientSeconds = 120;

class TwinBackend : public Backend {
 public:
  std::string name() const override { return "twin \"1\""; }
  bool given_up() const override { return broken; }
  void Run(Call& call) override;

  ModelPtr last_model();

  // Runs before each call. Set it before the server starts.
  std::function<void()> before_work = [] {};
  std::atomic<bool> broken = false;
  std::atomic<int> calls = 0;

 private:
  std::mutex mutex_;
  ModelPtr last_model_;
  native::NativeBackend host_{std::nullopt};
};

// A connection whose greeting has been read, for the test to speak on.
struct Peer {
  // Puts the call's inputs into the memory, and returns its request.
  std::string Lay(const Call& call, const std::string& identity = "");

  Channel channel;
  protocol::SharedMemory memory;
};

class ServerTest : public testing::Test {
 protected:
  ServerTest();
  ~ServerTest() override;

  void Start() { Start(twin_); }
  void Start(std::shared_ptr<Backend> backend);
  void Stop();

  std::shared_ptr<Backend> Connect() const { return ConnectToServer(path_, kPatientSeconds); }
  Peer Greeted() const;

  const std::string directory_;
  const std::string path_ = directory_ + "/socket";
  const std::shared_ptr<TwinBackend> twin_ = std::make_shared<TwinBackend>();
  ServerLimits limits_;

 private:
  std::atomic<bool> stop_ = false;
  std::thread thread_;
};

ModelPtr TinyModel(uint32_t seed, bool integer = true, HostRounding rounding = {});

// Whether the backend gives the twins' bits for seeded input.
testing::AssertionResult RunsImage(Backend& backend, const ImageJob& job, uint32_t seed = 1);
testing::AssertionResult RunsLines(Backend& backend, const ModelPtr& model,
                                   const std::vector<int>& widths, uint32_t seed = 1);
testing::AssertionResult Works(Backend& backend);

// "Declined: ", "Stuck: " or "Failure: " with the text of what `work` throws, or "".
std::string Thrown(const std::function<void()>& work);
testing::AssertionResult Throws(const std::string& kind, const std::string& words,
                                const std::function<void()>& work);

// False if the condition does not come true within kPatientSeconds.
bool Eventually(const std::function<bool()>& condition);

template <typename T>
std::string Raw(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace tessocl

#endif  // TESSOCL_TESTS_SERVER_FIXTURE_H_
