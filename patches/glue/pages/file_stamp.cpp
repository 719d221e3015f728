// SPDX-License-Identifier: Apache-2.0

#include "pages/file_stamp.h"

#include <sys/stat.h>

#include <chrono>
#include <filesystem>
#include <thread>

namespace tessocl::glue {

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

}  // namespace tessocl::glue
