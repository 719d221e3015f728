// SPDX-License-Identifier: Apache-2.0

#include "page_system.h"

#include <sys/stat.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <initializer_list>
#include <thread>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace tessocl::glue {

void HandleFatalSignals([[maybe_unused]] void (*handler)(int number)) {
#ifndef _WIN32
  for (const int number : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV}) {
    struct sigaction action {};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) {
      action.sa_handler = handler;
      sigaction(number, &action, nullptr);
    }
  }
#endif
}

void KeepFreedMemory([[maybe_unused]] int threads) {
#ifdef __GLIBC__
  constexpr int kMegabyte = 1 << 20;
  // Each thread has its own heap, which would stay as large as the largest page that it has met.
  const bool alone = threads == 1;
  mallopt(M_MMAP_THRESHOLD, (alone ? 32 : 4) * kMegabyte);
  mallopt(M_TRIM_THRESHOLD, (alone ? 256 : 16) * kMegabyte);
  mallopt(M_TOP_PAD, (alone ? 64 : 8) * kMegabyte);
#endif
}

void ReturnFreedMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

bool IsRegularFile(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && (status.st_mode & S_IFMT) == S_IFREG;
}

std::optional<FileStamp> StampOf(const std::string& path) {
  constexpr std::chrono::milliseconds kClockTick{20};
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || (status.st_mode & S_IFMT) != S_IFREG) {
    return std::nullopt;
  }
  std::error_code ignored;
  const auto written = std::filesystem::last_write_time(path, ignored);
  const auto now = std::filesystem::file_time_type::clock::now();
  if (written > now - kClockTick && written < now + kClockTick) {
    std::this_thread::sleep_for(kClockTick);
  }
  return FileStamp{static_cast<int64_t>(status.st_dev), static_cast<int64_t>(status.st_ino),
                   status.st_size, status.st_ctime,
                   static_cast<int64_t>(written.time_since_epoch().count())};
}

#ifdef _WIN32

FileView::FileView(const std::string& /*path*/) {}

FileView::~FileView() = default;

bool FileView::Blank(uint64_t /*position*/, size_t /*count*/) {
  return false;
}

#else

FileView::FileView(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) {
    return;
  }
  const off_t end = lseek(file, 0, SEEK_END);
  const auto size = static_cast<size_t>(end);
  if (end > 0 && static_cast<off_t>(size) == end) {
    if (void* const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
        start != MAP_FAILED) {
      data_ = static_cast<unsigned char*>(start);
      size_ = size;
    }
  }
  close(file);
}

FileView::~FileView() {
  if (data_ != nullptr) {
    munmap(data_, size_);
  }
}

bool FileView::Blank(uint64_t position, size_t count) {
  if (position >= size_ || count > size_ - position) {
    return false;
  }
  // Only this part is made writable, since the system sets memory aside for all that is.
  const size_t before = position % static_cast<size_t>(sysconf(_SC_PAGESIZE));
  if (mprotect(data_ + position - before, before + count, PROT_READ | PROT_WRITE) != 0) {
    return false;
  }
  std::memset(data_ + position, 0, count);
  return true;
}

#endif

}  // namespace tessocl::glue
