// SPDX-License-Identifier: Apache-2.0
//
// The tool's exceptions. Some end the work on one input file, and others the whole job.

#ifndef TESSOCL_TOOL_BASE_ERRORS_H_
#define TESSOCL_TOOL_BASE_ERRORS_H_

#include <stdexcept>

namespace tessocl {

// Found before any work. The status is 2.
struct WrongCall : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// This input cannot be read. The others go on.
struct BadFile : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct MissingProgram : BadFile {
  using BadFile::BadFile;
};

// Unlike a BadFile, it leaves no reason to try the file in another way.
struct OutOfTime : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A signal or another thread has ended the job. It is no std::exception, so that it passes the
// handlers for errors.
struct Stopped {};

}  // namespace tessocl

#endif  // TESSOCL_TOOL_BASE_ERRORS_H_
