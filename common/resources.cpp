// SPDX-License-Identifier: Apache-2.0

#include "common/resources.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>
#endif
#ifdef __linux__
#include <sched.h>
#endif

#include <algorithm>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "common/control_groups.h"

namespace tessocl {

int UsableCores() {
  int cores = static_cast<int>(std::thread::hardware_concurrency());
#ifdef __linux__
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) {
    cores = CPU_COUNT(&mask);
  }
  cores = std::min(cores, ControlGroups().Cores());
#endif
  return std::max(cores, 1);
}

bool CanStartThreads(int count) {
  std::mutex gate;
  std::vector<std::thread> threads;
  threads.reserve(count);
  try {
    const std::lock_guard closed(gate);
    while (static_cast<int>(threads.size()) < count) {
      threads.emplace_back([&gate] { const std::lock_guard passing(gate); });
    }
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the count shows it.
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
  return static_cast<int>(threads.size()) == count;
}

#ifdef _WIN32

uint64_t MemoryLeft() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return std::min({status.ullAvailPhys, status.ullAvailPageFile, status.ullAvailVirtual});
}

int SpareDescriptors(int enough) {
  return enough;
}

bool StandardStreamIsClosed() {
  return false;
}

void PlugStandardStreams() {}

#else

namespace {

bool IsOpen(int descriptor) {
  return fcntl(descriptor, F_GETFD) != -1;
}

uint64_t Kilobytes(const char* path, const char* key, uint64_t otherwise = 0) {
  return NumberInFile(path, key, otherwise / 1024) * 1024;
}

// Threads and drivers reserve several times the addresses that they use, and keep them. Tesseract
// does not notice every allocation that fails, so it is left what its largest pages take.
template <typename Resource>
uint64_t LeftUnder(Resource resource, const char* usage) {
  constexpr uint64_t kKeptBytes = uint64_t{4} << 30;
  constexpr uint64_t kAddressesPerByte = 4;
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
    return UINT64_MAX;
  }
  const uint64_t most = limit.rlim_cur;
  const uint64_t taken = kKeptBytes + Kilobytes("/proc/self/status", usage);
  return (most - std::min(most, taken)) / kAddressesPerByte;
}

}  // namespace

uint64_t MemoryLeft() {
  const uint64_t installed = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  return std::min({Kilobytes("/proc/meminfo", "MemAvailable:", installed / 2),
                   ControlGroups().MemoryLeft(Kilobytes("/proc/self/status", "RssAnon:")),
                   LeftUnder(RLIMIT_AS, "VmSize:"), LeftUnder(RLIMIT_DATA, "VmData:")});
}

int SpareDescriptors(int enough) {
  const long limit = sysconf(_SC_OPEN_MAX);
  int spare = 0;
  for (int descriptor = 0; spare < enough && (limit < 0 || descriptor < limit); ++descriptor) {
    spare += IsOpen(descriptor) ? 0 : 1;
  }
  return spare;
}

bool StandardStreamIsClosed() {
  return !IsOpen(STDIN_FILENO) || !IsOpen(STDOUT_FILENO) || !IsOpen(STDERR_FILENO);
}

void PlugStandardStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (!IsOpen(stream)) {
      // It gets the lowest free number, which is this one.
      open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
  }
}

#endif

}  // namespace tessocl
