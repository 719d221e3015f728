// SPDX-License-Identifier: Apache-2.0

#include "tool/serve/serve.h"

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <functional>
#include <memory>

#include "common/ending.h"
#include "engine.h"
#include "runtime/crash_guard.h"
#include "runtime/log.h"
#include "runtime/os.h"
#include "server/default_socket.h"
#include "server/server.h"
#include "tool/base/common.h"

namespace tessocl {
namespace {

constexpr int kUsualIdleSeconds = 300;

std::atomic<bool> serving = false;
std::atomic<bool> stop = false;

// exit() would take the driver apart under the threads that are still inside it.
[[noreturn]] void End(int status) {
  ForgiveRunningSteps();
  EndAtOnce(status);
}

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
      End(EXIT_SUCCESS);
    }
  });
}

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
  prepare("the network", [&] { engine.network().PrepareKernels(ModelKind()); });
  if (!useful || engine.given_up()) {
    throw Failure(engine.name() + " does not work");
  }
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
  std::shared_ptr<Engine> engine;
  try {
    engine = OpenEngine(ChooseToolDevice(options.device));
    Warm(*engine);
  } catch (const std::exception&) {
    // The socket outlives this process, so its clients would wait for their timeout.
    while (inherited && listener->Accept(0, 0)) {
    }
    throw;
  }

  ServerLimits limits;
  limits.connections = options.connections;
  limits.buffer_bytes = options.buffer_megabytes << 20;
  limits.models = options.models;
  limits.idle_seconds = options.idle_seconds >= 0 ? options.idle_seconds
                        : inherited               ? kUsualIdleSeconds
                                                  : 0;
  serving = true;
  Server server(inherited ? std::move(listener) : std::make_unique<Listener>(path), engine, limits);
  Warn("serving " + engine->name() + " at " + path);
  server.Run(stop);
  if (engine->given_up()) {
    Warn(engine->name() + " was given up after it failed");
    End(EXIT_FAILURE);
  }
  End(EXIT_SUCCESS);
}

}  // namespace tessocl
