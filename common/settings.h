// SPDX-License-Identifier: Apache-2.0
//
// The project's environment variables, which docs/configuration.md describes. The patched
// Tesseract, the module and the tool all read them through this file.

#ifndef TESSOCL_COMMON_SETTINGS_H_
#define TESSOCL_COMMON_SETTINGS_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace tessocl {

enum class LogLevel { kNone, kError, kInfo, kDebug };

constexpr int kMostThreads = 1024;

struct Settings {
  std::string device;   // As Normalize leaves it.
  std::string variant;  // Likewise; empty to let the device choose.
  std::string native;   // Likewise.
  std::string report;
  std::string server;
  std::string module;
  // 0 unless the variable is a positive whole number.
  int threads = 0;
  int openmp_threads = 0;
  bool time_floats = false;
  bool strict = false;
  LogLevel log = LogLevel::kNone;
  // How long a device may go without finishing anything.
  double timeout_seconds = 20;
  size_t memory_bytes = size_t{800} << 20;

  static Settings FromEnvironment();
};

// The process's settings, read at the first call.
const Settings& GetSettings();

// Empty if the variable is unset, or if the process runs with borrowed privileges.
std::string Getenv(const char* name);

// Lower case, without the spaces and quotes around it.
std::string Normalize(std::string_view text);

}  // namespace tessocl

#endif  // TESSOCL_COMMON_SETTINGS_H_
