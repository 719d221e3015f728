// SPDX-License-Identifier: Apache-2.0
//
// The tool's manifest makes the narrow functions take UTF-8.

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <optional>
#include <utility>

#include "tool/base/spawn_windows.h"
#include "tool/batch/system.h"

namespace tessocl::batch {
namespace {

using os::Handle;

constexpr DWORD kMomentMilliseconds = 20;
constexpr DWORD kPipeBytes = 1 << 20;
constexpr int64_t kTicksBeforeUnix = 116444736000000000;  // Of 100 ns, since 1601.

std::atomic<bool> stop_asked = false;
std::atomic<bool> interrupted = false;

// Null if it fails.
Handle Open(const std::string& path, DWORD access, DWORD disposition, DWORD flags) {
  HANDLE file =
      CreateFileA(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  nullptr, disposition, flags, nullptr);
  return Handle(file != INVALID_HANDLE_VALUE ? file : nullptr);
}

uint64_t Joined(DWORD high, DWORD low) {
  return uint64_t{high} << 32 | low;
}

BOOL WINAPI OnInterrupt(DWORD /*event*/) {
  interrupted = true;
  stop_asked = true;
  return TRUE;
}

}  // namespace

FileFacts Examine(const std::string& path) {
  const Handle file = Open(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  if (!file) {
    return {FileFacts::Kind::kUnknown, GetLastError() == ERROR_ACCESS_DENIED ? EACCES : ENOENT};
  }
  BY_HANDLE_FILE_INFORMATION facts{};
  if (GetFileType(file.get()) != FILE_TYPE_DISK ||
      GetFileInformationByHandle(file.get(), &facts) == 0) {
    return {FileFacts::Kind::kOther};
  }
  const auto ticks = static_cast<int64_t>(
      Joined(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime));
  return {(facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileFacts::Kind::kFolder
                                                                   : FileFacts::Kind::kFile,
          0, Joined(facts.nFileSizeHigh, facts.nFileSizeLow),
          static_cast<int64_t>(static_cast<uint64_t>(ticks - kTicksBeforeUnix) * 100),
          Digest(std::to_string(facts.dwVolumeSerialNumber) + ' ' +
                 std::to_string(Joined(facts.nFileIndexHigh, facts.nFileIndexLow)))};
}

// A kernel handle has 32 significant bits.
NewFile::NewFile(const std::string& path, std::string name)
    : name_(std::move(name)),
      file_(HandleToLong(Open(path, GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL).release())) {
  if (file_ == 0) {
    Fail();
  }
}

NewFile::~NewFile() {
  CloseHandle(LongToHandle(file_));
}

void NewFile::Fail() const {
  os::ThrowLastError("cannot write " + name_);
}

void NewFile::Write(std::string_view bytes) {
  for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
    const auto size = static_cast<DWORD>(std::min<size_t>(bytes.size(), kPipeBytes));
    if (WriteFile(LongToHandle(file_), bytes.data(), size, &written, nullptr) == 0) {
      Fail();
    }
  }
}

void NewFile::Flush() {
  if (FlushFileBuffers(LongToHandle(file_)) == 0) {
    Fail();
  }
}

bool TesseractCanOpen(const std::string& path) {
  return std::all_of(path.begin(), path.end(), [](unsigned char letter) { return letter < 128; });
}

bool MeansFullDisk(const std::error_code& error) {
  return error == std::errc::no_space_on_device;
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

// os::Spawn sees to the children.
Supervision::Supervision() {
  SetConsoleCtrlHandler(OnInterrupt, TRUE);
}

Supervision::~Supervision() {
  SetConsoleCtrlHandler(OnInterrupt, FALSE);
}

void AskToStop() {
  stop_asked = true;
}

bool StopIsAsked() {
  return stop_asked;
}

void ObeySignal() {
  if (interrupted) {
    std::fflush(nullptr);
    TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
  }
}

struct Process::State {
  struct Source {
    Handle handle;
    const Sink* sink;
    bool pipe;
  };

  // Whether there was something. A pipe has text, whose lines get the usual end.
  bool Feed(const Source& source) {
    DWORD size = buffer.size();
    if (source.pipe &&
        PeekNamedPipe(source.handle.get(), nullptr, 0, nullptr, &size, nullptr) == 0) {
      return false;
    }
    size = std::min<DWORD>(size, buffer.size());
    if (size == 0 || ReadFile(source.handle.get(), buffer.data(), size, &size, nullptr) == 0) {
      return false;
    }
    char* const first = buffer.data();
    const char* const end = source.pipe ? std::remove(first, first + size, '\r') : first + size;
    if (end != first && *source.sink) {
      (*source.sink)({first, static_cast<size_t>(end - first)});
    }
    return size > 0;
  }

  Invocation invocation;
  std::vector<Source> sources;
  std::array<char, 1 << 16> buffer;
  Handle process;
  std::optional<DWORD> status;
};

Process::Process(Invocation invocation) : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.invocation = std::move(invocation);
  for (const auto& [path, sink] : state.invocation.files) {
    Handle file = Open(path, GENERIC_READ, CREATE_NEW, FILE_ATTRIBUTE_TEMPORARY);
    if (!file) {
      os::ThrowLastError("cannot create " + path);
    }
    state.sources.push_back({std::move(file), &sink, false});
  }
  std::vector<Handle> passed;
  for (const Sink* const sink : {&state.invocation.output, &state.invocation.messages}) {
    HANDLE our_end = nullptr;
    HANDLE its_end = nullptr;
    if (CreatePipe(&our_end, &its_end, nullptr, kPipeBytes) == 0) {
      os::ThrowLastError("cannot make a pipe");
    }
    passed.emplace_back(its_end);
    state.sources.push_back({Handle(our_end), sink, true});
  }
  state.process = os::Spawn(state.invocation.arguments, state.invocation.variables, passed[0].get(),
                            passed[1].get());
}

Process::~Process() {
  AskToEnd();
  WaitForSingleObject(state_->process.get(), INFINITE);
}

bool Process::Follow() {
  State& state = *state_;
  if (state.status) {
    return false;
  }
  if (WaitForSingleObject(state.process.get(), kMomentMilliseconds) != WAIT_TIMEOUT) {
    GetExitCodeProcess(state.process.get(), &state.status.emplace(1));
  }
  for (const State::Source& source : state.sources) {
    while (state.Feed(source)) {
    }
  }
  return !state.status;
}

void Process::AskToEnd() const {
  if (!state_->status) {
    TerminateProcess(state_->process.get(), 1);
  }
}

// An exception's code has the highest two bits set.
std::string Process::Failure() const {
  const DWORD status = state_->status.value();
  std::array<char, 40> text{};
  std::snprintf(text.data(), text.size(),
                status >> 30 == 3 ? "crashed (exception %lX)" : "ended with status %lu", status);
  return status == 0 ? "" : text.data();
}

}  // namespace tessocl::batch
