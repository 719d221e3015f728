// SPDX-License-Identifier: Apache-2.0

#include "runtime/os.h"

#include <windows.h>

#include <array>
#include <cfenv>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <set>
#include <system_error>
#include <thread>
#include <utility>

#include "runtime/errors.h"

namespace tessocl::os {
namespace {

namespace fs = std::filesystem;

HANDLE Open(const fs::path& path, DWORD access, DWORD disposition) {
  return CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                     nullptr, disposition, FILE_ATTRIBUTE_NORMAL, nullptr);
}

bool WriteWhole(HANDLE file, std::string_view content) {
  DWORD written = 0;
  const bool whole =
      WriteFile(file, content.data(), static_cast<DWORD>(content.size()), &written, nullptr) != 0 &&
      written == content.size();
  return CloseHandle(file) != 0 && whole;
}

}  // namespace

long ProcessId() {
  return static_cast<long>(GetCurrentProcessId());
}

fs::path OwnFile() {
  HMODULE own = nullptr;
  GetModuleHandleExW(
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
      reinterpret_cast<LPCWSTR>(&OwnFile), &own);
  std::array<wchar_t, 4096> path{};
  GetModuleFileNameW(own, path.data(), path.size() - 1);
  return path.data();
}

// Only its user can write there, and what is created in it inherits that. This is why the functions
// below check no owner, and why no variable moves the cache elsewhere.
fs::path CacheHome() {
  const wchar_t* const value = _wgetenv(L"LOCALAPPDATA");
  const fs::path path = value == nullptr ? L"" : value;
  return path.is_absolute() ? path : fs::path();
}

// Each user has temporary files of their own. Its short name is one that any program can open.
fs::path SpareDirectory() {
  std::array<wchar_t, MAX_PATH + 1> path{};
  if (GetTempPathW(path.size(), path.data()) == 0) {
    return {};
  }
  GetShortPathNameW(path.data(), path.data(), path.size());
  return fs::path(path.data()) / "tesseract-opencl";
}

fs::path VendorDirectory() {
  return {};
}

void* OpenClFunction(const char* name) {
  const HMODULE library = LoadLibraryExA("OpenCL.dll", nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  if (const FARPROC function = library != nullptr ? GetProcAddress(library, name) : nullptr) {
    return reinterpret_cast<void*>(function);
  }
  throw NoOpenCl("OpenCL.dll cannot be loaded: Windows error " + std::to_string(GetLastError()));
}

std::string WhyUnloadable(const std::string& library) {
  return LoadLibraryA(library.c_str()) != nullptr
             ? ""
             : "Windows error " + std::to_string(GetLastError());
}

uint64_t BytesToWrite(const fs::path& directory) {
  std::error_code ignored;
  return fs::space(directory, ignored).available;
}

int AboveStandardStreams(int descriptor) {
  return descriptor;
}

// Display drivers register their OpenCL library with the adapter, and all others in this key.
std::string HostIdentity() {
  std::set<std::string> drivers;
  DISPLAY_DEVICEA adapter{};
  adapter.cb = sizeof adapter;
  for (DWORD i = 0; EnumDisplayDevicesA(nullptr, i, &adapter, 0) != 0; ++i) {
    drivers.insert(adapter.DeviceID);
  }
  HKEY key = nullptr;
  if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, "SOFTWARE\\Khronos\\OpenCL\\Vendors", 0, KEY_READ, &key) ==
      ERROR_SUCCESS) {
    std::array<char, 1024> name{};
    for (DWORD i = 0, size = name.size(); RegEnumValueA(key, i, name.data(), &size, nullptr,
                                                        nullptr, nullptr, nullptr) == ERROR_SUCCESS;
         ++i, size = name.size()) {
      drivers.insert(name.data());
    }
    RegCloseKey(key);
  }
  std::string text = Getenv("COMPUTERNAME") + "\n";
  for (const std::string& driver : drivers) {
    text += driver + "\n";
  }
  return text;
}

bool EnsurePrivateDirectory(const fs::path& path) {
  std::error_code ignored;
  fs::create_directories(path, ignored);
  return fs::is_directory(path, ignored);
}

std::optional<std::string> ReadPrivateFile(const fs::path& path, size_t limit) {
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error || size > limit) {
    return std::nullopt;
  }
  std::string content(static_cast<size_t>(size), '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(content.data(), static_cast<std::streamsize>(size))) {
    return std::nullopt;
  }
  return content;
}

bool WritePrivateFile(const fs::path& path, std::string_view content) {
  HANDLE file = Open(path, GENERIC_WRITE, CREATE_NEW);
  return file != INVALID_HANDLE_VALUE && WriteWhole(file, content);
}

bool AppendToFile(const fs::path& path, std::string_view content) {
  HANDLE file = Open(path, FILE_APPEND_DATA, OPEN_ALWAYS);
  return file != INVALID_HANDLE_VALUE && WriteWhole(file, content);
}

// A file that is opened without sharing is its own lock.
std::shared_ptr<void> TryLock(const fs::path& path) {
  HANDLE file = CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                            FILE_ATTRIBUTE_NORMAL, nullptr);
  return file != INVALID_HANDLE_VALUE ? std::shared_ptr<void>(file, CloseHandle) : nullptr;
}

void StartThread(std::function<void()> work) {
  std::thread([work = std::move(work)] {
    std::fesetenv(FE_DFL_ENV);
    work();
  }).detach();
}

}  // namespace tessocl::os
