// SPDX-License-Identifier: Apache-2.0

#include "runtime/settings.h"

#include <charconv>
#include <filesystem>

#include "runtime/os.h"

namespace tessocl {
namespace {

std::string Word(const char* name) {
  return Normalize(os::Getenv(name));
}

// 0 unless the variable is a whole number from 1 to `limit`.
unsigned Number(const char* name, unsigned limit) {
  const std::string text = Word(name);
  unsigned value = 0;
  const char* const end = text.data() + text.size();
  return std::from_chars(text.data(), end, value).ptr == end && value <= limit ? value : 0;
}

}  // namespace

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
  settings.server = os::Getenv("TESSERACT_OPENCL_SERVER");
  if (const std::string report = os::Getenv("TESSERACT_OPENCL_REPORT"); !report.empty()) {
    // The program may change its directory before it exits.
    std::error_code ignored;
    settings.report = std::filesystem::absolute(report, ignored).string();
  }
  const std::string strict = Word("TESSERACT_OPENCL_STRICT");
  settings.strict = strict == "1" || strict == "true" || strict == "yes" || strict == "on";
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
