// SPDX-License-Identifier: Apache-2.0
//
// The tool's manifest makes the narrow functions take UTF-8.

#include "tool/base/system.h"
// This needs windows.h before it.
#include <psapi.h>

#include <array>
#include <csignal>
#include <cstdio>

#include "common/settings.h"
#include "runtime/paths.h"

namespace tessocl::os {
namespace {

namespace fs = std::filesystem;

std::wstring Wide(const std::string& text) {
  return AsPath(text).wstring();
}

double Seconds(const FILETIME& time) {
  return (time.dwHighDateTime * 0x1p32 + time.dwLowDateTime) / 1e7;
}

fs::path Search(const std::wstring& folders, const std::wstring& name, const wchar_t* extension) {
  std::array<wchar_t, 4096> found{};
  const DWORD size =
      SearchPathW(folders.c_str(), name.c_str(), extension, found.size(), found.data(), nullptr);
  return size > 0 && size < found.size() && fs::is_regular_file(found.data()) ? found.data() : L"";
}

}  // namespace

std::shared_ptr<const char> MapFile(int descriptor, size_t size) {
  HANDLE mapping =
      CreateFileMappingW(uv_get_osfhandle(descriptor), nullptr, PAGE_READONLY, 0, 0, nullptr);
  const void* const start = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size);
  CloseHandle(mapping);
  if (start == nullptr) {
    ThrowUvError(UV_ENOMEM, "cannot map a temporary file");
  }
  return {static_cast<const char*>(start), UnmapViewOfFile};
}

bool LockFile(int descriptor, bool wait) {
  OVERLAPPED start{};
  const DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | (wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY);
  return LockFileEx(uv_get_osfhandle(descriptor), flags, 0, 1, 0, &start) != 0;
}

void UnlockFile(int descriptor) {
  ::UnlockFile(uv_get_osfhandle(descriptor), 0, 0, 1, 0);
}

int MakeNamedPipe(const std::string& /*path*/) {
  return -1;
}

// Only a console that takes a terminal's codes counts.
int TerminalWidth() {
  HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  DWORD mode = 0;
  const bool able = GetConsoleScreenBufferInfo(console, &screen) != 0 &&
                    GetConsoleMode(console, &mode) != 0 &&
                    SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
  return able ? screen.srWindow.Right - screen.srWindow.Left + 1 : 0;
}

void PrepareToSupervise(void (*handler)(int)) {
  std::signal(SIGINT, handler);
  std::signal(SIGBREAK, handler);
}

void DieOf(int /*signal*/) {
  std::fflush(nullptr);
  TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

std::optional<Exit> Reap(uv_process_t& process, bool wait) {
  HANDLE handle = process.process_handle;
  if (WaitForSingleObject(handle, wait ? INFINITE : 0) == WAIT_TIMEOUT) {
    return std::nullopt;
  }
  DWORD status = 1;
  GetExitCodeProcess(handle, &status);
  std::array<FILETIME, 4> times{};
  GetProcessTimes(handle, times.data(), &times[1], &times[2], &times[3]);
  PROCESS_MEMORY_COUNTERS memory{};
  K32GetProcessMemoryInfo(handle, &memory, sizeof memory);
  // The tool's own kill is the only way to ask a process to end.
  return Exit{process.exit_signal != 0 ? 0 : int64_t{status},
              0,
              {Seconds(times[2]) + Seconds(times[3]),
               static_cast<double>(memory.PeakWorkingSetSize) / (1 << 20)}};
}

fs::path FindProgram(const std::string& name) {
  const bool has_directory = name.find_first_of("/\\:") != std::string::npos;
  return Search(has_directory ? L"." : Wide(Getenv("PATH")), Wide(name), L".exe");
}

// Windows looks beside the program, and then along PATH.
std::vector<std::string> LibrariesOf(const std::string& program) {
  const std::string content = ReadFile(AsPath(program));
  const std::wstring folders =
      AsPath(program).parent_path().wstring() + L';' + Wide(Getenv("PATH"));
  std::vector<std::string> libraries;
  for (size_t end = 0; (end = content.find(std::string(".dll\0", 5), end + 1)) != content.npos;) {
    const size_t start = content.rfind('\0', end) + 1;
    const fs::path found = Search(folders, Wide(content.substr(start, end + 4 - start)), nullptr);
    if (!found.empty()) {
      libraries.push_back(AsText(found));
    }
  }
  return libraries;
}

}  // namespace tessocl::os
