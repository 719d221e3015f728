// SPDX-License-Identifier: Apache-2.0

#include "system.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#include <unistd.h>
#endif
#ifdef __linux__
#include <sched.h>
#endif

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <fstream>
#include <locale>
#include <thread>

namespace tessocl::glue {
namespace {

// Treats 0 as no limit.
int Stricter(int a, int b) {
  return a == 0 || (b != 0 && b < a) ? b : a;
}

std::ifstream OpenText(const std::string& path) {
  std::ifstream file;
  file.imbue(std::locale::classic());
  file.open(path);
  return file;
}

// Version 2 of control groups has both numbers in one file. "max" and -1 mean no limit.
int GroupQuota(const std::string& directory, bool version2) {
  long long quota = 0;
  long long period = 0;
  if (version2) {
    OpenText(directory + "/cpu.max") >> quota >> period;
  } else {
    OpenText(directory + "/cpu.cfs_quota_us") >> quota;
    OpenText(directory + "/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) {
    return 0;
  }
  return static_cast<int>(std::min<long long>((quota - 1) / period + 1, INT_MAX));
}

}  // namespace

std::string Getenv(const char* name) {
#if defined(_WIN32)
  const char* const value = std::getenv(name);
#elif defined(__linux__) && !defined(__ANDROID__)
  const char* const value = secure_getenv(name);
#else
  const char* const value =
      getuid() == geteuid() && getgid() == getegid() ? std::getenv(name) : nullptr;
#endif
  return value != nullptr ? value : "";
}

std::string GetenvWord(const char* name) {
  const char* const padding = " \t\r\n\v\f\"'";
  std::string word = Getenv(name);
  word.erase(word.find_last_not_of(padding) + 1);
  word.erase(0, word.find_first_not_of(padding));
  std::transform(word.begin(), word.end(), word.begin(),
                 [](char letter) { return std::tolower(letter, std::locale::classic()); });
  return word;
}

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

long ProcessId() {
#ifdef _WIN32
  return static_cast<long>(GetCurrentProcessId());
#else
  return getpid();
#endif
}

int QuotaCores(const std::string& membership, const std::string& root) {
  int cores = 0;
  std::ifstream file = OpenText(membership);
  std::string number;
  std::string controllers;
  std::string group;
  while (std::getline(file, number, ':') && std::getline(file, controllers, ':') &&
         std::getline(file, group)) {
    const bool version2 = controllers.empty();
    if (!version2 && ("," + controllers + ",").find(",cpu,") == std::string::npos) {
      continue;
    }
    const std::string top = version2 ? root : root + "/cpu";
    // A container sees its own group at the top, whatever the path says.
    cores = Stricter(cores, GroupQuota(top, version2));
    for (; group.size() > 1 && group[0] == '/'; group.erase(group.rfind('/'))) {
      cores = Stricter(cores, GroupQuota(top + group, version2));
    }
  }
  return cores;
}

int UsableCores() {
  int cores = static_cast<int>(std::thread::hardware_concurrency());
#ifdef __linux__
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) {
    cores = CPU_COUNT(&mask);
  }
  cores = Stricter(cores, QuotaCores("/proc/self/cgroup", "/sys/fs/cgroup"));
#endif
  return cores > 0 ? cores : 1;
}

}  // namespace tessocl::glue
