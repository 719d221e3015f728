// SPDX-License-Identifier: Apache-2.0
//
// What the long-running commands, `batch` and `train`, share: running their work on threads, and
// turning an error or a signal into a message and an exit status.

#ifndef TESSOCL_TOOL_BASE_COMMAND_H_
#define TESSOCL_TOOL_BASE_COMMAND_H_

#include <cstdint>
#include <exception>
#include <functional>
#include <string>

namespace tessocl {

constexpr int kSomeFileFailed = 1;
constexpr int kWrongCall = 2;

// Returns the command's status, or names what it threw. A signal that stopped it ends the process.
int RunCommand(const std::function<int()>& command);

std::string Explanation(const std::exception& error);

// TESSERACT_THREADS, else the cores that there is memory for.
int UsualJobs();

// Runs `work` on up to that many threads, and meanwhile calls `show` several times a second.
// Rethrows what one of them threw, when all have ended.
void RunOnThreads(uint64_t threads, const std::function<void()>& work,
                  const std::function<void()>& show);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_BASE_COMMAND_H_
