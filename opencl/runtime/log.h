// SPDX-License-Identifier: Apache-2.0
//
// The module's log and warnings, which go to standard error.

#ifndef TESSOCL_RUNTIME_LOG_H_
#define TESSOCL_RUNTIME_LOG_H_

#include <string>

#include "common/settings.h"

namespace tessocl {

// Prints one line if TESSERACT_OPENCL_LOG asks for that level.
void Log(LogLevel level, const std::string& message);

// Prints one line at any level.
void Warn(const std::string& message);

// In place of standard error. Call it before any thread starts.
void SetLogSink(void (*sink)(const std::string& line));

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_LOG_H_
