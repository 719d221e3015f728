// SPDX-License-Identifier: Apache-2.0
//
// The command `tesseract-opencl serve`, which runs the shared server. That keeps a device open, so
// that short-lived `tesseract` processes need not each start the driver.

#ifndef TESSOCL_TOOL_SERVE_H_
#define TESSOCL_TOOL_SERVE_H_

#include <string>

#include "server/service.h"

namespace tessocl {

struct ServeOptions {
  std::string socket;     // Empty for the inherited or the default one.
  int idle_seconds = -1;  // Negative for the default.
  std::string device = GetSettings().device;
  size_t connections = ServerLimits().calls;
  size_t buffer_megabytes = ServerLimits().buffer_bytes >> 20;
  size_t models = ServerLimits().models;
};

// Ends the process, unless it throws because it cannot start.
int RunServe(const ServeOptions& options);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_SERVE_H_
