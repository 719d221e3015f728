// SPDX-License-Identifier: Apache-2.0
//
// Runs another program on behalf of one input file, within that file's deadline if it has one. It
// keeps the program's last messages, to explain a failure.

#ifndef TESSOCL_TOOL_BASE_RUN_H_
#define TESSOCL_TOOL_BASE_RUN_H_

#include <deque>
#include <string>

#include "runtime/stopwatch.h"
#include "tool/base/process.h"

namespace tessocl {

struct Deadline {
  double seconds = 0;  // 0: none.
  Stopwatch stopwatch = {};

  // Throws Stopped, or OutOfTime if the time is over.
  void Check() const;
};

void ThrowIfStopped();

// The last few lines of a program's messages, without those that it prints for good pages too.
class Complaints {
 public:
  void Add(std::string_view line);
  // On one line.
  std::string Text() const;

 private:
  std::deque<std::string> lines_;
};

struct Ending {
  std::string failure;  // Such as "tesseract ended with status 1"; empty for a success.
  std::string messages;

  std::string Cause() const { return messages.empty() ? failure : failure + ": " + messages; }
};

// `failure` is the Process's. Throws Stopped if it may come of a signal to the whole job.
Ending EndingOf(const std::string& program, const std::string& failure,
                const Complaints& complaints);

// A program whose output the caller takes bit by bit. The invocation's sink for messages gets
// lines. If `package` is given and the program is missing, MissingProgram names both.
class Running {
 public:
  Running(Invocation invocation, const Deadline& deadline, const char* package = nullptr);

  // False once it has ended.
  bool Follow();
  Ending Finish();
  Process& process() { return *process_; }

 private:
  const std::string program_;
  const Deadline& deadline_;
  Complaints complaints_;
  std::unique_ptr<Process> process_;
};

inline Ending Run(Invocation invocation, const Deadline& deadline = {},
                  const char* package = nullptr) {
  return Running(std::move(invocation), deadline, package).Finish();
}

}  // namespace tessocl

#endif  // TESSOCL_TOOL_BASE_RUN_H_
