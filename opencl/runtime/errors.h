// SPDX-License-Identifier: Apache-2.0
//
// The exceptions by which the module gives up a piece of work, which is then done on the CPU. A
// Declined means that the work is not of a kind that it takes, and a Failure that something has
// gone wrong.

#ifndef TESSOCL_RUNTIME_ERRORS_H_
#define TESSOCL_RUNTIME_ERRORS_H_

#include <stdexcept>

namespace tessocl {

// The work is outside what the device takes. Nothing is wrong.
struct Declined : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The call has no pixels for its source, and the device no longer has them.
struct SourceLost : Declined {
  SourceLost() : Declined("the device no longer has the source") {}
};

// The device or the server went wrong. Fatal in strict mode.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// OpenCL's own library is not installed.
struct NoOpenCl : Failure {
  using Failure::Failure;
};

// A kernel did not run to its end, although the driver says so.
struct CutShort : Failure {
  using Failure::Failure;
};

// A check has found a wrong result, so the device must not be used again.
struct WrongResult : Failure {
  using Failure::Failure;
};

// The peer closed the connection, or ended.
struct Hangup : Failure {
  using Failure::Failure;
};

// The server stopped answering, so it must not be called again.
struct Stuck : Failure {
  using Failure::Failure;
};

inline void Require(bool condition, const char* otherwise) {
  if (!condition) {
    throw Declined(otherwise);
  }
}

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_ERRORS_H_
