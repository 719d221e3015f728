// SPDX-License-Identifier: Apache-2.0

#include "tool/serve/serve.h"

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <functional>
#include <memory>

#include "common/ending.h"
#include "common/settings.h"
#include "engine.h"
#include "image/stages.h"
#include "opencl_device_selection.h"
#include "runtime/log.h"
#include "runtime/os.h"
#include "server/listener.h"
#include "tool/base/common.h"

namespace tessocl {
namespace {

constexpr int kUsualIdleSeconds = 300;
// What the calls in progress get when the server stops.
constexpr double kGraceSeconds = 3;

std::atomic<bool> serving = false;
std::atomic<bool> stop = false;

// The signals are waited for, not handled, since a driver's compiler installs handlers of its own.
void StopOnSignals() {
  // Standard error may be a pipe whose reader has gone.
  std::signal(SIGPIPE, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  os::StartThread([signals] {
    int number = 0;
    sigwait(&signals, &number);
    stop = true;
    if (!serving) {
      EndAtOnce(EXIT_SUCCESS);
    }
  });
}

// Its clients see that it has no name, and send it nothing.
struct NoDevice : Backend {
  void Run(Call& /*call*/) override { throw Declined("the server has no device"); }
};

// Compiles what nearly every client needs. The kernels for a float model depend on the client's
// arithmetic, so they wait for the first call that brings one.
void Warm(Engine& engine) {
  bool useful = false;
  const auto prepare = [&](const std::string& what, const std::function<void()>& step) {
    try {
      step();
      useful = true;
    } catch (const std::runtime_error& error) {
      Warn(what + " stays on the processor: " + error.what());
    }
  };
  for (const ImageStage* const stage : ImageStages()) {
    prepare(stage->name, [&] { engine.PrepareImageStage(*stage); });
  }
  for (const ArrayStage* const stage : ArrayStages()) {
    if (stage->run != nullptr) {
      prepare(stage->name, [&] { engine.PrepareArrayStage(*stage); });
    }
  }
  prepare("the network", [&] { engine.network().PrepareKernels(ModelKind()); });
  if (!useful || engine.given_up()) {
    throw Failure(engine.name() + " does not work");
  }
}

std::shared_ptr<Backend> OpenBackend(const std::string& setting) {
  const bool automatic = ModeOf(setting) == DeviceMode::kAuto;
  const std::vector<DeviceInfo> devices =
      ModeOf(setting) == DeviceMode::kOff ? std::vector<DeviceInfo>() : ListDevices();
  const std::optional<Profile> profile = LoadProfileFor(Cache(), devices);
  if (const DeviceChoice choice = ChooseDevice(setting, devices, profile ? &*profile : nullptr);
      automatic && choice.device == nullptr) {
    Warn("clients will work on their own processors: " + choice.reason);
    return std::make_shared<NoDevice>();
  }
  auto engine = std::make_shared<Engine>(
      Device::Open(ChooseToolDevice(setting, devices), Cache(), GetSettings().memory_bytes),
      GetSettings().variant);
  Warm(*engine);
  return engine;
}

}  // namespace

int RunServe(const ServeOptions& options) {
  StopOnSignals();
  std::unique_ptr<Listener> listener = Listener::Inherit();
  const bool inherited = listener != nullptr;
  const std::string path = inherited                ? listener->path()
                           : options.socket.empty() ? PrepareDefaultSocket()
                                                    : options.socket;
  if (!inherited) {
    Listener::CheckVacant(path);
  }
  std::shared_ptr<Backend> backend;
  try {
    backend = OpenBackend(options.device);
  } catch (const std::exception&) {
    // The socket outlives this process, so its clients would wait for their timeout.
    while (inherited && listener->Accept(0).number() >= 0) {
    }
    throw;
  }

  ServerLimits limits;
  limits.calls = options.connections;
  limits.buffer_bytes = options.buffer_megabytes << 20;
  limits.models = options.models;
  const int idle_seconds = options.idle_seconds >= 0 ? options.idle_seconds
                           : inherited               ? kUsualIdleSeconds
                                                     : 0;
  serving = true;
  if (!inherited) {
    listener = std::make_unique<Listener>(path);
  }
  const auto service = std::make_shared<Service>(backend, limits);
  Warn("serving " + (backend->name().empty() ? "no device" : backend->name()) + " at " + path);
  listener->Serve(*service, stop, idle_seconds);
  service->Drain(kGraceSeconds);
  if (backend->given_up()) {
    Warn(backend->name() + " was given up after it failed");
  }
  EndAtOnce(backend->given_up() ? EXIT_FAILURE : EXIT_SUCCESS);
}

}  // namespace tessocl
