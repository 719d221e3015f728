// SPDX-License-Identifier: Apache-2.0

#include "runtime/os.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cfenv>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "runtime/errors.h"

namespace tessocl::os {
namespace {

namespace fs = std::filesystem;

// Some compilers inside drivers recurse deeply, and musl's default stack is 128 KB.
constexpr size_t kThreadStackBytes = size_t{8} << 20;

bool IsPrivate(const struct stat& status) {
  return status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

int Open(const fs::path& path, int flags, mode_t mode = 0) {
  return AboveStandardStreams(open(path.c_str(), flags | O_CLOEXEC, mode));
}

bool WriteFile(const fs::path& path, int flags, mode_t mode, std::string_view content) {
  const int file = Open(path, O_WRONLY | O_CREAT | flags, mode);
  if (file < 0) {
    return false;
  }
  const ssize_t written = write(file, content.data(), content.size());
  return close(file) == 0 && written == static_cast<ssize_t>(content.size());
}

void* RunThread(void* argument) {
  const std::unique_ptr<std::function<void()>> work(static_cast<std::function<void()>*>(argument));
  std::fesetenv(FE_DFL_ENV);
  (*work)();
  return nullptr;
}

}  // namespace

long ProcessId() {
  return getpid();
}

fs::path OwnFile() {
  Dl_info own{};
  std::error_code ignored;
  return dladdr(reinterpret_cast<void*>(&OwnFile), &own) != 0 ? fs::absolute(own.dli_fname, ignored)
                                                              : fs::path();
}

fs::path CacheHome() {
  // A relative path would put files in the working directory; the XDG rules say to ignore it.
  fs::path path = Getenv("XDG_CACHE_HOME");
  if (path.is_absolute()) {
    return path;
  }
  path = Getenv("HOME");
  return path.is_absolute() ? path / ".cache" : fs::path();
}

fs::path SpareDirectory() {
  const fs::path chosen = Getenv("TMPDIR");
  return (chosen.is_absolute() ? chosen : "/tmp") /
         ("tesseract-opencl-" + std::to_string(geteuid()));
}

std::string HostIdentity() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return host.data();
}

fs::path VendorDirectory() {
  const fs::path chosen = Getenv("OPENCL_VENDOR_PATH");
  return chosen.empty() ? "/etc/OpenCL/vendors" : chosen;
}

void* OpenClFunction(const char* name) {
  // Oclgrind's wrapper preloads its own.
  if (void* const function = dlsym(RTLD_DEFAULT, name)) {
    return function;
  }
  void* library = dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_LOCAL);
  const char* const error = dlerror();  // NOLINT(concurrency-mt-unsafe): its state is per thread.
  const std::string reason = error != nullptr ? error : std::string("it lacks ") + name;
  // Android's has no version.
  library = library != nullptr ? library : dlopen("libOpenCL.so", RTLD_LAZY | RTLD_LOCAL);
  if (void* const function = library != nullptr ? dlsym(library, name) : nullptr) {
    return function;
  }
  throw NoOpenCl("OpenCL's library cannot be loaded: " + reason);
}

std::string WhyUnloadable(const std::string& library) {
  // It is not closed again, which few drivers survive.
  void* const handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle != nullptr && dlsym(handle, "clGetExtensionFunctionAddress") != nullptr) {
    return "";
  }
  const char* const text = dlerror();  // NOLINT(concurrency-mt-unsafe): its state is per thread.
  return text != nullptr ? text : "it is no OpenCL driver";
}

uint64_t BytesToWrite(const fs::path& directory) {
  constexpr fsfilcnt_t kLeastFiles = 1000;
  fs::path existing = directory;
  std::error_code ignored;
  while (existing.has_relative_path() && !fs::exists(existing, ignored)) {
    existing = existing.parent_path();
  }
  struct statvfs disk {};
  rlimit limit{};
  if (access(existing.c_str(), W_OK) != 0 || statvfs(existing.c_str(), &disk) != 0 ||
      getrlimit(RLIMIT_FSIZE, &limit) != 0) {
    return UINT64_MAX;
  }
  // Some file systems count neither files nor blocks.
  if (disk.f_files != 0 && disk.f_favail < kLeastFiles) {
    return 0;
  }
  const uint64_t free = disk.f_blocks == 0 ? UINT64_MAX : uint64_t{disk.f_bavail} * disk.f_frsize;
  return std::min<uint64_t>(free, limit.rlim_cur);
}

int AboveStandardStreams(int descriptor) {
  if (descriptor < 0 || descriptor > STDERR_FILENO) {
    return descriptor;
  }
  const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(descriptor);
  return moved;
}

bool EnsurePrivateDirectory(const fs::path& path) {
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  mkdir(path.c_str(), S_IRWXU);
  struct stat status {};
  // Another user's link could lead to any directory of ours.
  return lstat(path.c_str(), &status) == 0 && status.st_uid == geteuid() &&
         stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && IsPrivate(status);
}

std::optional<std::string> ReadPrivateFile(const fs::path& path, size_t limit) {
  const int file = Open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  if (file < 0) {
    return std::nullopt;
  }
  std::optional<std::string> content;
  struct stat status {};
  if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && IsPrivate(status) &&
      static_cast<uintmax_t>(status.st_size) <= limit) {
    content.emplace(static_cast<size_t>(status.st_size), '\0');
    if (read(file, content->data(), content->size()) != status.st_size) {
      content.reset();
    }
  }
  close(file);
  return content;
}

bool WritePrivateFile(const fs::path& path, std::string_view content) {
  return WriteFile(path, O_EXCL, S_IRUSR | S_IWUSR, content);
}

bool AppendToFile(const fs::path& path, std::string_view content) {
  return WriteFile(path, O_APPEND, 0666, content);
}

std::shared_ptr<void> TryLock(const fs::path& path) {
  const int file = Open(path, O_RDWR | O_CREAT | O_NOFOLLOW, S_IRUSR | S_IWUSR);
  const std::shared_ptr<int> lock(new int(file), [](const int* own) {
    // A forked child shares the lock, so closing alone would not end it.
    flock(*own, LOCK_UN);
    close(*own);
    delete own;
  });
  return flock(file, LOCK_EX | LOCK_NB) == 0 ? lock : nullptr;
}

void StartThread(std::function<void()> work) {
  auto owned = std::make_unique<std::function<void()>>(std::move(work));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, kThreadStackBytes);

  sigset_t blocked;
  sigset_t previous;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) {
    sigdelset(&blocked, fault);
  }
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, RunThread, owned.get());
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "pthread_create");
  }
  [[maybe_unused]] auto* const now_the_threads = owned.release();
}

}  // namespace tessocl::os
