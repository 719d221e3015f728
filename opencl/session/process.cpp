// SPDX-License-Identifier: Apache-2.0

#include "session/process.h"

#include <atomic>
#include <cstdlib>
#include <memory>

#include "server/private_server.h"

namespace tessocl {
namespace {

// As the module is loaded, since the program may change its directory later.
const auto& server_program = *new std::string(ServerBeside(os::OwnFile()).u8string());

struct Process {
  explicit Process(Process* forked_from) : parent(forked_from) {}

  const long id = os::ProcessId();
  Process* const parent;
  Session session{GetSettings(), Platform::Real(server_program)};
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
