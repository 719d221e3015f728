// SPDX-License-Identifier: Apache-2.0
//
// Names the threads that a driver starts, so that `bench` and `top` can tell them from ours.

#ifndef TESSOCL_RUNTIME_DRIVER_THREADS_H_
#define TESSOCL_RUNTIME_DRIVER_THREADS_H_

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <array>

namespace tessocl {

// While it lives, this thread has the name, which new threads inherit.
struct DriverThreadName {
  static constexpr const char* kName = "opencl-driver";
#ifdef __linux__
  DriverThreadName() {
    prctl(PR_GET_NAME, own.data());
    prctl(PR_SET_NAME, kName);
  }
  ~DriverThreadName() {
    prctl(PR_SET_NAME, own.data());
  }
#endif
  std::array<char, 16> own{};
};

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_DRIVER_THREADS_H_
