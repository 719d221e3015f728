// SPDX-License-Identifier: Apache-2.0
//
// Every call into a driver runs on another thread while the caller waits, so that a call that
// never returns costs a thread and not the job.

#ifndef TESSOCL_RUNTIME_WATCH_H_
#define TESSOCL_RUNTIME_WATCH_H_

#include <functional>

namespace tessocl {

// Starting a driver or compiling may take this many times the timeout.
constexpr double kBuildPatience = 6;

// Runs `work` and rethrows what it throws. Throws Stuck once `seconds` pass without a NoteProgress.
// The work may then outlive the call: it must own what it uses, and touch the caller's memory only
// inside WithCallersMemory.
void RunWatched(double seconds, std::function<void()> work);

// Both throw Stuck if the caller has given up.
void NoteProgress();
void WithCallersMemory(const std::function<void()>& access);

// Runs `work` here and, meanwhile, `errand` on the waiting caller's thread; or here afterwards, if
// that thread has not begun. The errand may touch the caller's memory, and must neither throw nor
// call a driver.
void ShareWithCaller(const std::function<void()>& errand, const std::function<void()>& work);

// Runs `errand` on the waiting caller's thread, and throws what it throws.
void OnCallersThread(const std::function<void()>& errand);

// Gives a test, for any thread, of whether the caller has given up the work on this one.
std::function<bool()> AbandonmentTest();

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_WATCH_H_
