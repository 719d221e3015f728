// SPDX-License-Identifier: Apache-2.0

#include <windows.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <random>
#include <vector>

#include "runtime/paths.h"
#include "server/system.h"

namespace tessocl {
namespace {

HANDLE HandleOf(const Descriptor& descriptor) {
  return LongToHandle(descriptor.number());
}

Descriptor Own(HANDLE handle, const char* what) {
  if (handle == nullptr || handle == INVALID_HANDLE_VALUE) {
    throw Failure(WithLastError(what));
  }
  return Descriptor(HandleToLong(handle));
}

std::wstring UniqueName() {
  return L"tesseract-opencl-" + std::to_wstring(GetCurrentProcessId()) + L"-" +
         std::to_wstring(std::random_device()());
}

}  // namespace

// Nothing else has the other end of its input, so that is closed when this process ends.
HiddenProcess HiddenProcess::Start(const std::string& program, Descriptor input) {
  HANDLE inherited = HandleOf(input);
  SetHandleInformation(inherited, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> attributes(size);
  STARTUPINFOEXW start{};
  start.StartupInfo.cb = sizeof start;
  start.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  start.StartupInfo.hStdInput = inherited;
  start.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
  InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size);
  UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, &inherited,
                            sizeof inherited, nullptr, nullptr);
  // The libraries that both need usually lie beside the caller's program. Windows also looks for
  // them in a process's working folder.
  std::vector<wchar_t> caller(1 << 15);
  GetModuleFileNameW(nullptr, caller.data(), caller.size());
  const std::filesystem::path folder = std::filesystem::path(caller.data()).parent_path();
  std::wstring command = L"tessocl-server " + std::filesystem::path(kPrivateArgument).wstring();
  PROCESS_INFORMATION started{};
  CreateProcessW(AsPath(program).c_str(), command.data(), nullptr, nullptr, TRUE,
                 EXTENDED_STARTUPINFO_PRESENT | DETACHED_PROCESS, nullptr, folder.c_str(),
                 &start.StartupInfo, &started);
  DeleteProcThreadAttributeList(start.lpAttributeList);
  const auto process =
      std::make_shared<Descriptor>(Own(started.hProcess, "cannot start the server"));
  CloseHandle(started.hThread);
  return {static_cast<long>(started.dwProcessId), [process](double seconds) {
            if (WaitForSingleObject(HandleOf(*process), static_cast<DWORD>(1000 * seconds)) ==
                WAIT_TIMEOUT) {
              TerminateProcess(HandleOf(*process), EXIT_FAILURE);
            }
          }};
}

std::string WithLastError(const std::string& what) {
  return what + ": Windows error " + std::to_string(GetLastError());
}

Descriptor::~Descriptor() {
  if (number_ != -1) {
    CloseHandle(LongToHandle(number_));
  }
}

// The pipe has one instance, so if anyone else were quicker to open it, this would fail.
std::pair<Descriptor, Descriptor> Channel::Pair() {
  constexpr DWORD kBufferBytes = 1 << 16;
  const std::wstring name = L"\\\\.\\pipe\\" + UniqueName();
  Descriptor first = Own(
      CreateNamedPipeW(name.c_str(),
                       PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                       PIPE_REJECT_REMOTE_CLIENTS, 1, kBufferBytes, kBufferBytes, 0, nullptr),
      "cannot make a pipe");
  return {std::move(first), Own(CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr,
                                            OPEN_EXISTING, FILE_FLAG_OVERLAPPED, nullptr),
                                "cannot open a pipe")};
}

Descriptor Channel::StandardInput() {
  return Own(GetStdHandle(STD_INPUT_HANDLE), "there is no standard input");
}

Channel::Channel(Descriptor descriptor, double timeout_seconds, std::function<void()> overdue,
                 long peer)
    : descriptor_(std::move(descriptor)),
      timeout_seconds_(timeout_seconds),
      overdue_(std::move(overdue)),
      peer_(peer) {
  if (ULONG maker = 0;
      peer_ == 0 && GetNamedPipeServerProcessId(HandleOf(descriptor_), &maker) != 0) {
    peer_ = static_cast<long>(maker);
  }
}

size_t Channel::Move(void* data, size_t size, bool sending, int* /*descriptor*/,
                     double seconds) const {
  const Descriptor event = Own(CreateEventW(nullptr, TRUE, FALSE, nullptr), "cannot make an event");
  HANDLE pipe = HandleOf(descriptor_);
  OVERLAPPED state{};
  state.hEvent = HandleOf(event);
  const auto count = static_cast<DWORD>(std::min<size_t>(size, 1 << 15));
  if ((sending ? WriteFile(pipe, data, count, nullptr, &state)
               : ReadFile(pipe, data, count, nullptr, &state)) == 0 &&
      GetLastError() != ERROR_IO_PENDING) {
    throw Hangup("the connection was closed");
  }
  if (WaitForSingleObject(state.hEvent, static_cast<DWORD>(1000 * seconds) + 1) == WAIT_TIMEOUT) {
    CancelIoEx(pipe, &state);
  }
  DWORD moved = 0;
  if (GetOverlappedResult(pipe, &state, &moved, TRUE) == 0 &&
      GetLastError() != ERROR_OPERATION_ABORTED) {
    throw Hangup("the connection was closed");
  }
  return moved;
}

void Channel::SendDescriptor(const Descriptor& descriptor) const {
  const Descriptor peer =
      Own(OpenProcess(PROCESS_DUP_HANDLE, FALSE, peer_), "cannot reach the peer");
  HANDLE theirs = nullptr;
  if (DuplicateHandle(GetCurrentProcess(), HandleOf(descriptor), HandleOf(peer), &theirs, 0, FALSE,
                      DUPLICATE_SAME_ACCESS) == 0) {
    throw Hangup(WithLastError("cannot pass a handle"));
  }
  const int passed = HandleToLong(theirs);
  Send({&passed, sizeof passed});
}

Descriptor Channel::ReceiveDescriptor() const {
  return Descriptor(Receive<int>());
}

void Channel::Shut() const {
  DisconnectNamedPipe(HandleOf(descriptor_));
}

// A mapping without a file cannot grow. Such a file is not written out while there is memory.
Descriptor NewSharedFile() {
  return Own(CreateFileW((std::filesystem::temp_directory_path() / UniqueName()).c_str(),
                         GENERIC_READ | GENERIC_WRITE, 0, nullptr, CREATE_NEW,
                         FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr),
             "cannot have shared memory");
}

std::shared_ptr<char> MapSharedFile(const Descriptor& file, size_t bytes) {
  const uint64_t size = bytes;
  const Descriptor mapping = Own(CreateFileMappingW(HandleOf(file), nullptr, PAGE_READWRITE,
                                                    size >> 32, size & UINT32_MAX, nullptr),
                                 "cannot have shared memory");
  void* const view = MapViewOfFile(HandleOf(mapping), FILE_MAP_WRITE, 0, 0, bytes);
  Require(view != nullptr, "there is too little shared memory for the call");
  return {static_cast<char*>(view), UnmapViewOfFile};
}

}  // namespace tessocl
