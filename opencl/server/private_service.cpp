// SPDX-License-Identifier: Apache-2.0
//
// The private server. Its client starts it, and passes it connections on its standard input. It
// ends when that is shut.

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/resource.h>
#endif

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <utility>

#include "common/ending.h"
#include "engine.h"
#include "runtime/log.h"
#include "server/private_server.h"
#include "server/service.h"

namespace tessocl {
namespace {

// Lists the devices, opens the one that the client chooses, and is then its engine.
class ChosenDevice : public Backend {
 public:
  bool given_up() const override { return engine_ != nullptr && engine_.load()->given_up(); }

  void Run(Call& call) override {
    if (call.stage == protocol::kProcessorTime) {
      call.Put("microseconds", std::to_string(int64_t{1000000} * std::clock() / CLOCKS_PER_SEC));
    } else if (engine_ != nullptr) {
      engine_.load()->Run(call);
    } else if (call.stage == protocol::kListDevices) {
      std::vector<std::string> problems;
      devices_ = ListDevices(&problems);
      call.Put("list", WriteDevices(devices_, problems));
    } else {
      const int32_t number =
          *static_cast<const int32_t*>(call.Get("number", TESSOCL_INTS, sizeof(int32_t)).data);
      engine_ =
          new Engine(Device::Open(devices_.at(number - 1), Cache(), GetSettings().memory_bytes),
                     call.Text("variant"));
    }
  }

 private:
  std::vector<DeviceInfo> devices_;
  std::atomic<Engine*> engine_ = nullptr;
};

std::mutex log_mutex;
std::string unsent_log;

void Serve() {
  SetLogSink([](const std::string& line) {
    const std::lock_guard lock(log_mutex);
    unsent_log += line;
  });
  ServerLimits limits;
  limits.call_bytes = limits.buffer_bytes = SIZE_MAX / 2;
  limits.private_log = [] {
    const std::lock_guard lock(log_mutex);
    return std::exchange(unsent_log, "");
  };
  const auto service = std::make_shared<Service>(std::make_shared<ChosenDevice>(), limits);
  // Never closed, since a file would take its number.
  const auto& control = *new Channel(Channel::StandardInput(), limits.timeout_seconds, [] {});
  while (true) {
    service->Admit(control.ReceiveDescriptor());
  }
}

}  // namespace

void ServePrivately() {
  // A driver's crash leaves no file and shows no window.
#ifdef _WIN32
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
#else
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  // The thread that started it takes no signals.
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
#endif
  try {
    Serve();
  } catch (const Hangup&) {
    EndAtOnce(EXIT_SUCCESS);
  } catch (const std::exception& error) {
    SetLogSink(nullptr);
    Warn(std::string("this program is only for the module to start: ") + error.what());
  }
  EndAtOnce(EXIT_FAILURE);
}

}  // namespace tessocl
