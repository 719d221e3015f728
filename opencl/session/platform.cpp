// SPDX-License-Identifier: Apache-2.0

#include "session/platform.h"

#include <atomic>
#include <chrono>
#include <ctime>

#include "server/private_server.h"

#ifdef TESSOCL_WITH_SERVER
#include "server/socket.h"
#endif

namespace tessocl {
namespace {

std::atomic<const char* (*)(const TessOclNeeds*)> callers_claim = nullptr;

}  // namespace

void SetClaim(const char* (*claim)(const TessOclNeeds* needs)) {
  callers_claim = claim;
}

Platform Platform::Real(const std::string& server_program) {
  Platform platform;
  const auto server = std::make_shared<PrivateServer>(server_program);
  platform.list_devices = [server] { return server->ListDevices(); };
  platform.open_device = [server](const DeviceInfo& device) { return server->Open(device); };
  platform.end_server = [server] { server->End(); };
#ifdef TESSOCL_WITH_SERVER
  platform.connect = [](const std::string& socket) { return ConnectToServer(socket); };
#else
  platform.connect = [](const std::string&) -> std::shared_ptr<Backend> {
    throw Failure("this module was built without the shared server");
  };
#endif
  platform.clock = [] {
    const auto now = std::chrono::system_clock::now();
    return std::chrono::duration<double>(now.time_since_epoch()).count();
  };
  platform.processor_seconds = [] { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; };
  platform.claim = [](const TessOclNeeds& needs) {
    const auto claim = callers_claim.load();
    return claim != nullptr ? claim(&needs) : nullptr;
  };
  return platform;
}

}  // namespace tessocl
