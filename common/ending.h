// SPDX-License-Identifier: Apache-2.0
//
// Ends the process without running exit handlers, in which an OpenCL driver could hang or crash.

#ifndef TESSOCL_COMMON_ENDING_H_
#define TESSOCL_COMMON_ENDING_H_

namespace tessocl {

// No more of a driver's code runs, and no stream is flushed.
[[noreturn]] void EndAtOnce(int status);

}  // namespace tessocl

#endif  // TESSOCL_COMMON_ENDING_H_
