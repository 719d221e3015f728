// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/run.h"

#include <array>
#include <cstdio>
#include <deque>

#include "tool/batch/errors.h"

namespace tessocl::batch {
namespace {

constexpr size_t kKeptLines = 4;
constexpr size_t kKeptLineBytes = 300;

// What Tesseract says about good pages too, and our own log.
bool IsChatter(std::string_view line) {
  return line.empty() || StartsWith(line, "Page ") || StartsWith(line, "Estimating resolution") ||
         StartsWith(line, "Detected ") || StartsWith(line, "Warning: Invalid resolution") ||
         StartsWith(line, "tesseract-opencl: ") || line == "Error during processing.";
}

}  // namespace

void ThrowIfStopped() {
  if (StopIsAsked()) {
    throw Stopped();
  }
}

Ending Run(Invocation invocation, const Deadline& deadline) {
  ThrowIfStopped();
  const std::string& program = invocation.arguments.at(0);
  const std::string name = program.substr(program.find_last_of('/') + 1);
  std::deque<std::string> lines;
  invocation.messages = ByLine([&lines, also = invocation.messages](std::string_view line) {
    if (also) {
      also(line);
    }
    line = line.substr(0, kKeptLineBytes);
    if (!IsChatter(line) && (lines.empty() || lines.back() != line)) {
      lines.emplace_back(line);
    }
    if (lines.size() > kKeptLines) {
      lines.pop_front();
    }
  });
  Process process(std::move(invocation));
  while (process.Follow()) {
    ThrowIfStopped();
    if (deadline.seconds > 0 && deadline.stopwatch.Milliseconds() > 1000 * deadline.seconds) {
      std::array<char, 64> text{};
      std::snprintf(text.data(), text.size(), "it outlasted the timeout of %g s", deadline.seconds);
      throw BadFile(text.data());
    }
  }
  Ending ending;
  if (const std::string failure = process.Failure(); !failure.empty()) {
    // A service manager sends its signal to the workers too.
    ThrowIfStopped();
    ending.failure = name + ' ' + failure;
  }
  for (const std::string& line : lines) {
    ending.messages += (ending.messages.empty() ? "" : "; ") + line;
  }
  return ending;
}

}  // namespace tessocl::batch
