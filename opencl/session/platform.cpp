// SPDX-License-Identifier: Apache-2.0

#include "session/platform.h"

#include <atomic>
#include <chrono>

#include "engine.h"
#include "runtime/errors.h"
#ifdef TESSOCL_WITH_SERVER
#include "server/client.h"
#endif

namespace tessocl {
namespace {

std::atomic<const char* (*)(const TessOclNeeds*)> callers_claim = nullptr;

}  // namespace

void SetClaim(const char* (*claim)(const TessOclNeeds* needs)) {
  callers_claim = claim;
}

Platform Platform::Real(const Settings& settings) {
  Platform platform;
  platform.list_devices = [cache = platform.cache] { return ListDevices(cache); };
  platform.open_device = [cache = platform.cache, settings](const DeviceInfo& info) {
    return std::make_shared<Engine>(Device::Open(info, cache, settings.memory_bytes),
                                    settings.variant);
  };
#ifdef TESSOCL_WITH_SERVER
  platform.connect = [](const std::string& socket) { return ConnectToServer(socket); };
#else
  platform.connect = [](const std::string&) -> std::shared_ptr<Backend> {
    throw Failure("this module was built without the server's client");
  };
#endif
  platform.clock = [] {
    const auto now = std::chrono::system_clock::now();
    return std::chrono::duration<double>(now.time_since_epoch()).count();
  };
  platform.claim = [](const TessOclNeeds& needs) {
    const auto claim = callers_claim.load();
    return claim != nullptr ? claim(&needs) : nullptr;
  };
  return platform;
}

}  // namespace tessocl
