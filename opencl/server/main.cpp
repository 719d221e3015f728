// SPDX-License-Identifier: Apache-2.0
//
// tessocl-server, the private server. The module starts it, and passes it connections on its
// standard input. It ends when that is shut.

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/resource.h>
#endif

#include <atomic>
#include <csignal>
#include <cstdlib>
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
    if (engine_ != nullptr) {
      engine_.load()->Run(call);
    } else if (call.stage == protocol::kListDevices) {
      devices_ = ListDevices();
      const std::string list = WriteDevices(devices_);
      list.copy(static_cast<char*>(call.Make("list", TESSOCL_BYTES, list.size())), list.size());
    } else {
      const int32_t number =
          *static_cast<const int32_t*>(call.Get("number", TESSOCL_INTS, sizeof(int32_t)).data);
      engine_ =
          new Engine(Device::Open(devices_.at(number - 1), Cache(), GetSettings().memory_bytes),
                     GetSettings().variant);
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
}  // namespace tessocl

int main() {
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
    tessocl::Serve();
  } catch (const tessocl::Hangup&) {
    tessocl::EndAtOnce(EXIT_SUCCESS);
  } catch (const std::exception& error) {
    tessocl::SetLogSink(nullptr);
    tessocl::Warn(std::string("this program is only for the module to start: ") + error.what());
  }
  tessocl::EndAtOnce(EXIT_FAILURE);
}
