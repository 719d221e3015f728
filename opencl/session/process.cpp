// SPDX-License-Identifier: Apache-2.0

#include "session/process.h"

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <memory>

#include "runtime/paths.h"
#include "server/private_server.h"

#ifdef TESSOCL_WITH_SERVER
#include "server/socket.h"
#endif

namespace tessocl {
namespace {

// As the module is loaded, since the program may change its directory later.
const auto& server_program = *new std::string(AsText(ServerBeside(os::OwnFile())));

std::atomic<const char* (*)(const TessOclNeeds*)> callers_claim = nullptr;

// The user's cache, a private server, and the system's clocks.
Platform RealPlatform() {
  Platform platform;
  const auto server = std::make_shared<PrivateServer>(server_program);
  platform.list_devices = [server] { return server->ListDevices(); };
  platform.open_device = [server](const DeviceInfo& device) {
    return server->Open(device, GetSettings().variant);
  };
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

struct Process {
  explicit Process(Process* forked_from) : parent(forked_from) {}

  const long id = os::ProcessId();
  Process* const parent;
  Session session{GetSettings(), RealPlatform()};
};

// No lock guards it, since another thread might hold that lock at a fork.
std::atomic<Process*> latest = nullptr;

void FinishAtExit() {
  try {
    if (Process* const process = latest; process->id == os::ProcessId()) {
      process->session.Finish();
    }
  } catch (const std::exception&) {
    // Only memory for the report can be lacking, and the job itself is done.
  }
}

}  // namespace

void SetClaim(const char* (*claim)(const TessOclNeeds* needs)) {
  callers_claim = claim;
}

Session& ThisSession() {
  Process* process = latest;
  while (process == nullptr || process->id != os::ProcessId()) {
    auto fresh = std::make_unique<Process>(process);
    if (latest.compare_exchange_strong(process, fresh.get())) {
      std::atexit(FinishAtExit);
      process = fresh.release();
    }
  }
  return process->session;
}

}  // namespace tessocl
