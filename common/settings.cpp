// SPDX-License-Identifier: Apache-2.0

#include "common/settings.h"

#ifndef _WIN32
#include <unistd.h>
#endif

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstdlib>
#include <filesystem>

namespace tessocl {
namespace {

std::string Word(const char* name) {
  return Normalize(Getenv(name));
}

// 0 unless the variable is a whole number from 1 to `limit`.
unsigned Number(const char* name, unsigned limit) {
  const std::string text = Word(name);
  unsigned value = 0;
  const char* const end = text.data() + text.size();
  return std::from_chars(text.data(), end, value).ptr == end && value <= limit ? value : 0;
}

bool Flag(const char* name) {
  const std::string word = Word(name);
  return word == "1" || word == "true" || word == "yes" || word == "on";
}

int Threads(const char* name) {
  return std::min(static_cast<int>(Number(name, INT_MAX)), kMostThreads);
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

std::string Normalize(std::string_view text) {
  constexpr std::string_view kPadding = " \t\r\n\v\f\"'";
  const size_t first = text.find_first_not_of(kPadding);
  if (first == std::string_view::npos) {
    return "";
  }
  std::string result(text.substr(first, text.find_last_not_of(kPadding) - first + 1));
  // Not tolower, which follows the program's locale.
  for (char& letter : result) {
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return result;
}

Settings Settings::FromEnvironment() {
  Settings settings;
  settings.device = Word("TESSERACT_OPENCL_DEVICE");
  settings.variant = Word("TESSERACT_OPENCL_VARIANT");
  settings.native = Word("TESSERACT_OPENCL_NATIVE");
  settings.server = Getenv("TESSERACT_OPENCL_SERVER");
  if (const std::string report = Getenv("TESSERACT_OPENCL_REPORT"); !report.empty()) {
    // The program may change its directory before it exits.
    std::error_code ignored;
    settings.report = std::filesystem::absolute(report, ignored).string();
  }
  settings.module = Getenv("TESSERACT_OPENCL_MODULE");
  settings.threads = Threads("TESSERACT_THREADS");
  settings.openmp_threads = Threads("OMP_THREAD_LIMIT");
  settings.time_floats = Flag("TESSERACT_OPENCL_TIME_FLOATS");
  settings.strict = Flag("TESSERACT_OPENCL_STRICT");
  const std::string log = Word("TESSERACT_OPENCL_LOG");
  settings.log = log == "debug"   ? LogLevel::kDebug
                 : log == "info"  ? LogLevel::kInfo
                 : log == "error" ? LogLevel::kError
                                  : LogLevel::kNone;
  if (const unsigned seconds = Number("TESSERACT_OPENCL_TIMEOUT", 86400)) {
    settings.timeout_seconds = seconds;
  }
  if (const unsigned megabytes = Number("TESSERACT_OPENCL_MEMORY", 4095)) {
    settings.memory_bytes = size_t{megabytes} << 20;
  }
  return settings;
}

const Settings& GetSettings() {
  // Never destroyed: detached threads may outlive exit().
  static const auto* const settings = new Settings(Settings::FromEnvironment());
  return *settings;
}

}  // namespace tessocl
