// SPDX-License-Identifier: Apache-2.0
//
// The tool's manifest makes the narrow functions take UTF-8.

#include "tool/base/spawn_windows.h"
// This needs windows.h before it.
#include <psapi.h>

#include <array>
#include <mutex>
#include <random>
#include <system_error>
#include <utility>

#include "common/settings.h"
#include "runtime/os.h"
#include "tool/base/programs.h"

namespace tessocl::os {
namespace {

namespace fs = std::filesystem;

// As the C runtime reads it back: backslashes count double before a quote.
std::string Quoted(const std::string& argument) {
  std::string quoted = "\"";
  size_t backslashes = 0;
  for (const char letter : argument) {
    quoted.append(letter == '"' ? backslashes + 1 : 0, '\\') += letter;
    backslashes = letter == '\\' ? backslashes + 1 : 0;
  }
  return quoted.append(backslashes, '\\') += '"';
}

std::wstring Wide(const std::string& text) {
  std::wstring wide(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

// It is closed when this process ends, in whatever way.
HANDLE Family() {
  static HANDLE job = [] {
    HANDLE made = CreateJobObjectW(nullptr, nullptr);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    SetInformationJobObject(made, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return made;
  }();
  return job;
}

Handle Open(const fs::path& path, DWORD access, DWORD disposition) {
  HANDLE file =
      CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  nullptr, disposition, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) {
    ThrowLastError("cannot open " + path.u8string());
  }
  return Handle(file);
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

void ThrowLastError(const std::string& what) {
  const std::error_code error(static_cast<int>(GetLastError()), std::system_category());
  const std::error_condition portable = error.default_error_condition();
  throw std::system_error(portable.value(), portable.category(), what);
}

Handle Spawn(const std::vector<std::string>& arguments,
             const std::map<std::string, std::string>& variables, HANDLE output, HANDLE messages) {
  std::wstring line;
  for (const std::string& argument : arguments) {
    line += Wide((line.empty() ? "" : " ") + Quoted(argument));
  }
  std::wstring environment;
  for (const std::string& entry : Environment(variables)) {
    (environment += Wide(entry)) += L'\0';
  }
  const Handle nothing = Open("NUL", GENERIC_READ, OPEN_EXISTING);
  STARTUPINFOW start{};
  start.cb = sizeof start;
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdInput = nothing.get();
  start.hStdOutput = output;
  start.hStdError = messages;
  const auto pass_on = [&](DWORD flags) {
    for (HANDLE stream : {start.hStdInput, start.hStdOutput, start.hStdError}) {
      SetHandleInformation(stream, HANDLE_FLAG_INHERIT, flags);
    }
  };
  // No other child may start while these can be inherited.
  static std::mutex starting;
  const std::lock_guard lock(starting);
  pass_on(HANDLE_FLAG_INHERIT);
  PROCESS_INFORMATION process{};
  // In a group of its own, it does not get the console's Ctrl-C.
  const bool started =
      CreateProcessW(FindProgram(arguments.at(0)).c_str(), line.data(), nullptr, nullptr, TRUE,
                     CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | CREATE_UNICODE_ENVIRONMENT,
                     environment.data(), nullptr, &start, &process) != 0;
  const DWORD error = FindProgram(arguments[0]).empty() ? ERROR_FILE_NOT_FOUND : GetLastError();
  pass_on(0);
  if (!started) {
    SetLastError(error);
    ThrowLastError("cannot run " + arguments[0]);
  }
  AssignProcessToJobObject(Family(), process.hProcess);
  ResumeThread(process.hThread);
  CloseHandle(process.hThread);
  return Handle(process.hProcess);
}

// A kernel handle has 32 significant bits.
Child::Child(Command command)
    : command_(std::move(command)),
      id_(HandleToLong(Spawn(command_.arguments, command_.variables,
                             Open(command_.output, GENERIC_WRITE, CREATE_ALWAYS).get(),
                             Open(command_.messages, GENERIC_WRITE, CREATE_ALWAYS).get())
                           .release())) {}

void Child::Reap(bool wait) {
  if (WaitForSingleObject(LongToHandle(id_), wait ? INFINITE : 0) == WAIT_TIMEOUT) {
    return;
  }
  const Handle process(LongToHandle(id_));
  DWORD status = 1;
  GetExitCodeProcess(process.get(), &status);
  status_ = static_cast<int>(status);
  std::array<FILETIME, 4> times{};
  GetProcessTimes(process.get(), times.data(), &times[1], &times[2], &times[3]);
  PROCESS_MEMORY_COUNTERS memory{};
  K32GetProcessMemoryInfo(process.get(), &memory, sizeof memory);
  usage_ = {Seconds(times[2]) + Seconds(times[3]),
            static_cast<double>(memory.PeakWorkingSetSize) / (1 << 20)};
}

void Child::AskToEnd() const {
  TerminateProcess(LongToHandle(id_), 0);
}

std::string Child::Describe(int status) {
  return "status " + std::to_string(status);
}

Scratch::Scratch() {
  std::random_device random;
  do {
    path_ = SpareDirectory() / std::to_string(random());
  } while (!fs::create_directories(path_));
}

fs::path FindProgram(const std::string& name) {
  const bool has_directory = name.find_first_of("/\\:") != std::string::npos;
  return Search(has_directory ? L"." : Wide(Getenv("PATH")), Wide(name), L".exe");
}

// Windows looks beside the program, and then along PATH.
std::vector<std::string> LibrariesOf(const std::string& program) {
  const std::string content = ReadFile(fs::u8path(program));
  const std::wstring folders =
      fs::u8path(program).parent_path().wstring() + L';' + Wide(Getenv("PATH"));
  std::vector<std::string> libraries;
  for (size_t end = 0; (end = content.find(std::string(".dll\0", 5), end + 1)) != content.npos;) {
    const size_t start = content.rfind('\0', end) + 1;
    const fs::path found = Search(folders, Wide(content.substr(start, end + 4 - start)), nullptr);
    if (!found.empty()) {
      libraries.push_back(found.u8string());
    }
  }
  return libraries;
}

void* LoadLibrarySymbol(const std::string& library, const char* symbol) {
  const HMODULE handle = LoadLibraryW(Wide(library).c_str());
  const FARPROC address = handle != nullptr ? GetProcAddress(handle, symbol) : nullptr;
  if (address == nullptr) {
    ThrowLastError(library);
  }
  return reinterpret_cast<void*>(address);
}

}  // namespace tessocl::os
