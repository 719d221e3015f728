// SPDX-License-Identifier: Apache-2.0

#include "tool/base/run.h"

#include "tool/base/errors.h"

namespace tessocl {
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

void Deadline::Check() const {
  ThrowIfStopped();
  if (seconds > 0 && stopwatch.Milliseconds() > 1000 * seconds) {
    throw OutOfTime(Format("it outlasted the timeout of %g s", seconds));
  }
}

void Complaints::Add(std::string_view line) {
  line = line.substr(0, kKeptLineBytes);
  if (!IsChatter(line) && (lines_.empty() || lines_.back() != line)) {
    lines_.emplace_back(line);
  }
  if (lines_.size() > kKeptLines) {
    lines_.pop_front();
  }
}

std::string Complaints::Text() const {
  std::string text;
  for (const std::string& line : lines_) {
    text += (text.empty() ? "" : "; ") + line;
  }
  return text;
}

Ending EndingOf(const std::string& program, const std::string& failure,
                const Complaints& complaints) {
  if (failure.empty()) {
    return {"", complaints.Text()};
  }
  // A service manager sends its signal to the workers too.
  ThrowIfStopped();
  return {program.substr(program.find_last_of('/') + 1) + ' ' + failure, complaints.Text()};
}

Running::Running(Invocation invocation, const Deadline& deadline, const char* package)
    : program_(invocation.arguments.at(0)), deadline_(deadline) {
  deadline.Check();
  invocation.messages = ByLine([this, also = invocation.messages](std::string_view line) {
    if (also) {
      also(line);
    }
    complaints_.Add(line);
  });
  try {
    process_ = std::make_unique<Process>(std::move(invocation));
  } catch (const std::system_error& error) {
    if (package == nullptr || error.code() != std::errc::no_such_file_or_directory) {
      throw;
    }
    throw MissingProgram("it needs the program " + program_ + "; on Debian, install " + package);
  }
}

bool Running::Follow() {
  deadline_.Check();
  return process_->Follow();
}

Ending Running::Finish() {
  while (Follow()) {
  }
  return EndingOf(program_, process_->Failure(), complaints_);
}

}  // namespace tessocl
