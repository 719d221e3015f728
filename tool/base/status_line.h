// SPDX-License-Identifier: Apache-2.0
//
// Shows a job's progress on standard error: as a bar on a terminal, and elsewhere as a line now and
// then.

#ifndef TESSOCL_TOOL_BASE_STATUS_LINE_H_
#define TESSOCL_TOOL_BASE_STATUS_LINE_H_

#include <string>
#include <string_view>

#include "runtime/stopwatch.h"

namespace tessocl {

// Such as 1:02:03.
std::string Duration(double seconds);

// One thread at a time may use it.
class StatusLine {
 public:
  StatusLine();
  ~StatusLine() { Clear(); }
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;

  // Call it several times a second. `done` runs from 0 to 1.
  void Show(double done, const std::string& status);
  void Print(std::string_view line);
  void Clear();

  double seconds() const { return stopwatch_.Milliseconds() / 1000; }

 private:
  const Stopwatch stopwatch_;
  size_t bar_length_ = 0;
  double next_line_seconds_;
};

}  // namespace tessocl

#endif  // TESSOCL_TOOL_BASE_STATUS_LINE_H_
