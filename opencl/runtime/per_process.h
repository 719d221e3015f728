// SPDX-License-Identifier: Apache-2.0
//
// State that a forked child does not share with its parent.

#ifndef TESSOCL_RUNTIME_PER_PROCESS_H_
#define TESSOCL_RUNTIME_PER_PROCESS_H_

#include <atomic>
#include <memory>

#include "runtime/os.h"

namespace tessocl {

// The calling process's one T. A child gets a new one, as it has none of the threads that may hold
// its parent's locks. None is destroyed, since detached threads may outlive exit().
template <typename T>
T& PerProcess() {
  struct Owned {
    const long process = os::ProcessId();
    T value;
  };
  static std::atomic<Owned*> latest = nullptr;
  Owned* owned = latest;
  while (owned == nullptr || owned->process != os::ProcessId()) {
    auto fresh = std::make_unique<Owned>();
    if (latest.compare_exchange_strong(owned, fresh.get())) {
      owned = fresh.release();
    }
  }
  return owned->value;
}

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_PER_PROCESS_H_
