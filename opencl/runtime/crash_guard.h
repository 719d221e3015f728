// SPDX-License-Identifier: Apache-2.0
//
// Keeps a driver that crashes or hangs while it starts or compiles from costing every run that
// time.
//
// A counter in the cache goes up before the step and back to 0 after it. After two unfinished
// attempts in a row the step is skipped, until `tesseract-opencl selftest` clears the counters.
// Attempts that overlap count as one, so one Ctrl-C on many processes disables nothing.

#ifndef TESSOCL_RUNTIME_CRASH_GUARD_H_
#define TESSOCL_RUNTIME_CRASH_GUARD_H_

#include <functional>
#include <string>

#include "runtime/cache.h"

namespace tessocl {

// Runs `step`, in which a driver may load or compile, or throws Crashes. `what` names the step in
// that message.
void RunGuarded(const Cache& cache, const std::string& key, const std::string& what,
                const std::function<void()>& step);

// For an orderly exit: the steps that are still running did not crash.
void ForgiveRunningSteps();

void ClearCrashCounters(const Cache& cache);

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_CRASH_GUARD_H_
