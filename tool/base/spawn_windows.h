// SPDX-License-Identifier: Apache-2.0
//
// Starts a program on Windows.

#ifndef TESSOCL_TOOL_SPAWN_WINDOWS_H_
#define TESSOCL_TOOL_SPAWN_WINDOWS_H_

#include <windows.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace tessocl::os {

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

// With the calling thread's last error.
[[noreturn]] void ThrowLastError(const std::string& what);

// Neither it nor its children survive this process. Throws std::system_error.
Handle Spawn(const std::vector<std::string>& arguments,
             const std::map<std::string, std::string>& variables, HANDLE output, HANDLE messages);

}  // namespace tessocl::os

#endif  // TESSOCL_TOOL_SPAWN_WINDOWS_H_
