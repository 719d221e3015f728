// SPDX-License-Identifier: Apache-2.0
//
// Drivers, a device and a clock that a test controls.

#ifndef TESSOCL_TESTS_MODULE_FAKE_PLATFORM_H_
#define TESSOCL_TESTS_MODULE_FAKE_PLATFORM_H_

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "image/stage_names.h"
#include "network/samples.h"
#include "runtime/errors.h"
#include "session/session.h"
#include "support/calls.h"
#include "support/network.h"
#include "tool/base/programs.h"

namespace tessocl {

inline DeviceInfo FakeDevice(int number, const std::string& name, bool gpu, unsigned units = 8) {
  DeviceInfo device;
  device.number = number;
  device.name = name;
  device.gpu = gpu;
  device.cpu = !gpu;
  device.compute_units = units;
  return device;
}

// The limit only keeps a failing test from hanging.
inline bool Eventually(const std::function<bool()>& condition) {
  for (int round = 0; round < 60000; ++round) {
    if (condition()) {
      return true;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

struct FakeBackend : Backend {
  std::string name() const override { return title; }
  bool given_up() const override { return dead; }
  void Run(Call& call) override {
    if (call.stage == kPrepare) {
      models += call.model ? 1 : 0;
      return;
    }
    images += call.model ? 0 : 1;
    while_running();
    if (computes || call.model) {
      host.Run(call);
      afterwards(call);
    }
  }

  std::string title = "Fake GPU";
  native::NativeBackend host{std::nullopt};
  bool computes = false;  // Images too.
  std::function<void(Call&)> afterwards = [](Call&) {};
  std::function<void()> while_running = [] {};
  std::atomic<bool> dead = false;
  std::atomic<int> images = 0;
  std::atomic<int> models = 0;
};

struct FakeWorld {
  std::vector<DeviceInfo> devices = {FakeDevice(1, "Fake CPU", false),
                                     FakeDevice(2, "Fake GPU", true)};
  std::shared_ptr<FakeBackend> backend = std::make_shared<FakeBackend>();
  std::atomic<double> now = 1e9;
  std::atomic<bool> drivers_answer = true;
  std::atomic<int> listings = 0;
  std::atomic<int> opened = 0;  // The device's number.
  std::atomic<int> connections = 0;
  std::atomic<int> claims = 0;  // One comes before each start of a server.
  std::atomic<size_t> servers_ended = 0;
  std::atomic<double> processor_seconds = 0;
  std::atomic<const char*> lack = nullptr;
};

class FakePlatformTest : public testing::Test {
 protected:
  // The host's network takes this much work a second until it is seen to differ.
  static double Seconds(double seconds) {
    return seconds * 1000 / DefaultHostCost(NetworkName(true)).ms_per_unit;
  }

  void TearDown() override {
    world_->drivers_answer = true;
    for (Session* const session : sessions_) {
      session->Finish();
    }
  }

  // Stands for a new process.
  Session& Start(const Settings& settings) {
    Platform platform;
    platform.cache = cache_;
    platform.clock = [world = world_] { return world->now.load(); };
    platform.list_devices = [world = world_] {
      ++world->listings;
      Eventually([&] { return world->drivers_answer.load(); });
      return world->devices;
    };
    platform.open_device = [world = world_](const DeviceInfo& device) {
      world->opened = device.number;
      return world->backend;
    };
    platform.connect = [world = world_](const std::string&) {
      ++world->connections;
      return world->backend;
    };
    platform.claim = [world = world_](const TessOclNeeds&) {
      ++world->claims;
      return world->lack.load();
    };
    platform.end_server = [world = world_] { ++world->servers_ended; };
    platform.processor_seconds = [world = world_] { return world->processor_seconds.load(); };
    // Sessions are never destroyed.
    static auto* const all = new std::vector<Session*>;
    return *sessions_.emplace_back(all->emplace_back(new Session(settings, platform)));
  }

  Session& Start(const std::string& device = "") {
    Settings settings;
    settings.device = device;
    return Start(settings);
  }

  static TessOclModel Open(Session& session, bool integer = true) {
    return std::move(
        *session.OpenModel(integer ? CallersNetwork<true>() : CallersNetwork<false>()));
  }

  static bool Expects(Session& session, bool integer, double work) {
    return session.ExpectLines(integer, work) == TESSOCL_ON_DEVICE;
  }
  static bool IsReady(Session& session, const TessOclModel& model) {
    return session.PlaceForLines(model, TESSOCL_ON_DEVICE, false) == TESSOCL_ON_DEVICE;
  }

  static int RunIn(Session& session, const Call& call, TessOclModel* model = nullptr,
                   int places = TESSOCL_ON_DEVICE) {
    return RunAsCaller([&](const TessOclCall* given) { return session.Run(*given); }, call, model,
                       nullptr, places);
  }
  static bool RunPage(Session& session, int side = 3000, const char* stage = "threshold") {
    return RunIn(session, ImageArrays(TypicalJob(stage, side, side), nullptr, nullptr).call) ==
           TESSOCL_ON_DEVICE;
  }
  static int RunLine(Session& session, TessOclModel& model, int places = TESSOCL_ON_DEVICE) {
    SampleLines sample(*model.model, {20}, 1);
    return RunIn(session, LineArrays(model.model, sample.lines()).call, &model, places);
  }

  const std::shared_ptr<FakeWorld> world_ = std::make_shared<FakeWorld>();
  const os::Scratch scratch_;
  Cache cache_{scratch_ / "cache"};

 private:
  std::vector<Session*> sessions_;
};

}  // namespace tessocl

#endif  // TESSOCL_TESTS_MODULE_FAKE_PLATFORM_H_
