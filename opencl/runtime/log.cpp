// SPDX-License-Identifier: Apache-2.0

#include "runtime/log.h"

#include <cstdio>

namespace tessocl {

namespace {

void (*log_sink)(const std::string& line) = nullptr;

}  // namespace

void SetLogSink(void (*sink)(const std::string& line)) {
  log_sink = sink;
}

void Log(LogLevel level, const std::string& message) {
  if (level <= GetSettings().log) {
    Warn(message);
  }
}

void Warn(const std::string& message) {
  const std::string line = "tesseract-opencl: " + message + "\n";
  if (log_sink != nullptr) {
    log_sink(line);
  } else {
    std::fputs(line.c_str(), stderr);
  }
}

}  // namespace tessocl
