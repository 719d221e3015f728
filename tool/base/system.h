// SPDX-License-Identifier: Apache-2.0
//
// What the tool needs from the operating system and finds neither in standard C++ nor in libuv.

#ifndef TESSOCL_TOOL_BASE_SYSTEM_H_
#define TESSOCL_TOOL_BASE_SYSTEM_H_

#include <uv.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tool/base/programs.h"

namespace tessocl::os {

#ifdef _WIN32
constexpr bool kWindows = true;
#else
constexpr bool kWindows = false;
#endif

// The file's first bytes, for reading. Throws std::system_error.
std::shared_ptr<const char> MapFile(int descriptor, size_t size);

// The lock ends with its holder. False if another process has it and `wait` is off, or if the file
// system has no locks.
bool LockFile(int descriptor, bool wait);
void UnlockFile(int descriptor);

// Makes a named pipe and opens it so that reading never waits. Windows has none among its files,
// and gives -1.
int MakeNamedPipe(const std::string& path);

// Of standard error; 0 if that is no terminal.
int TerminalWidth();

// Makes Ctrl-C and its kin call `handler`, and raises the limit on open files.
void PrepareToSupervise(void (*handler)(int));
// Ends this process in the way that a shell expects after that signal.
void DieOf(int signal);

struct Exit {
  int64_t status = 0;
  int signal = 0;
  Usage usage = {};
};

// Takes the place of libuv's loop, which does not tell what a process has used.
std::optional<Exit> Reap(uv_process_t& process, bool wait);

}  // namespace tessocl::os

#endif  // TESSOCL_TOOL_BASE_SYSTEM_H_
