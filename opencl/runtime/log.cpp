// SPDX-License-Identifier: Apache-2.0

#include "runtime/log.h"

#include <cstdio>

namespace tessocl {

void Log(LogLevel level, const std::string& message) {
  if (level <= GetSettings().log) {
    Warn(message);
  }
}

void Warn(const std::string& message) {
  std::fputs(("tesseract-opencl: " + message + "\n").c_str(), stderr);
}

}  // namespace tessocl
