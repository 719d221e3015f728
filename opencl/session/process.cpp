// SPDX-License-Identifier: Apache-2.0

#include "session/process.h"

#include <atomic>
#include <memory>

#include "runtime/exit_order.h"

namespace tessocl {
namespace {

struct Process {
  explicit Process(Process* forked_from)
      : parent(forked_from),
        inherited_driver(parent != nullptr && parent->driver_loaded()),
        session(GetSettings(), Platform::Real(GetSettings()),
                inherited_driver ? "the parent process had loaded a driver before it forked"
                                 : nullptr) {}

  bool driver_loaded() const { return inherited_driver || session.driver_loaded(); }

  const long id = os::ProcessId();
  Process* const parent;
  const bool inherited_driver;
  Session session;
};

// No lock guards it, since another thread might hold that lock at a fork.
std::atomic<Process*> latest = nullptr;

void FinishAtExit() {
  try {
    if (Session* const session = ExistingSession()) {
      session->Close();
      session->Settle();
      session->Finish();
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
      SetExitHandler(FinishAtExit);
      process = fresh.release();
    }
  }
  return process->session;
}

Session* ExistingSession() {
  Process* const process = latest;
  return process != nullptr && process->id == os::ProcessId() ? &process->session : nullptr;
}

bool DriverIsLoaded() {
  const Process* const process = latest;
  return process != nullptr && process->driver_loaded();
}

}  // namespace tessocl
