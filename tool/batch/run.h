// SPDX-License-Identifier: Apache-2.0
//
// Runs a program to its end.

#ifndef TESSOCL_TOOL_BATCH_RUN_H_
#define TESSOCL_TOOL_BATCH_RUN_H_

#include <string>

#include "runtime/stopwatch.h"
#include "tool/batch/system.h"

namespace tessocl::batch {

struct Deadline {
  double seconds = 0;  // 0: none.
  Stopwatch stopwatch = {};
};

struct Ending {
  std::string failure;   // Such as "tesseract ended with status 1"; empty for a success.
  std::string messages;  // The last few, on one line.

  std::string Cause() const { return messages.empty() ? failure : failure + ": " + messages; }
};

void ThrowIfStopped();

// The invocation's sink for messages gets lines. Throws Stopped, or BadFile at the deadline.
Ending Run(Invocation invocation, const Deadline& deadline = {});

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_RUN_H_
