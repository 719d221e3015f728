// SPDX-License-Identifier: Apache-2.0

#include "base/system.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#include <unistd.h>
#endif

#include <atomic>
#include <ctime>
#include <filesystem>

namespace tessocl::glue {
namespace {

namespace fs = std::filesystem;

std::atomic<bool> in_command{false};

// Empty if the glue is part of a program, of which dladdr knows only what its caller called it.
const fs::path& LibrarysFolder() {
  // Threads may still ask while the process ends.
  static const fs::path& folder = *[] {
    auto* const found = new fs::path;
#ifndef _WIN32
    Dl_info own{};
    if (dladdr(&in_command, &own) != 0 &&
        fs::path(own.dli_fname).filename().string().rfind("libtesseract.", 0) == 0) {
      std::error_code ignored;
      *found = fs::canonical(own.dli_fname, ignored).parent_path();
    }
#endif
    return found;
  }();
  return folder;
}

// The loader's name for the library may be relative, and the program may change its directory.
[[maybe_unused]] const fs::path& kFolderAtStart = LibrarysFolder();

}  // namespace

void* LoadSymbol(const std::string& library, const char* symbol, std::string* error) {
#ifdef _WIN32
  const HMODULE handle = LoadLibraryA(library.c_str());
  const FARPROC address = handle != nullptr ? GetProcAddress(handle, symbol) : nullptr;
  if (address == nullptr) {
    *error = library + ": Windows error " + std::to_string(GetLastError());
  }
  return reinterpret_cast<void*>(address);
#else
  void* const handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const address = handle != nullptr ? dlsym(handle, symbol) : nullptr;
  if (address == nullptr) {
    const char* const text = dlerror();  // NOLINT(concurrency-mt-unsafe): its state is per thread.
    *error = text != nullptr ? text : library;
  }
  return address;
#endif
}

std::string BesideLibrary(const char* name) {
  const fs::path path = LibrarysFolder() / "tesseract-opencl" / name;
  std::error_code ignored;
  return path.is_absolute() && fs::exists(path, ignored) ? path.string() : "";
}

long ProcessId() {
#ifdef _WIN32
  return static_cast<long>(GetCurrentProcessId());
#else
  return getpid();
#endif
}

uint64_t ThreadNanoseconds() {
#ifdef _WIN32
  FILETIME unused;
  FILETIME kernel;
  FILETIME user;
  GetThreadTimes(GetCurrentThread(), &unused, &unused, &kernel, &user);
  return 100 * (((uint64_t{kernel.dwHighDateTime} + user.dwHighDateTime) << 32) +
                kernel.dwLowDateTime + user.dwLowDateTime);
#else
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return uint64_t{1000000000} * time.tv_sec + time.tv_nsec;
#endif
}

bool InCommand() {
  return in_command;
}

void NoteCommand() {
  in_command = true;
}

}  // namespace tessocl::glue
