// SPDX-License-Identifier: Apache-2.0
//
// Includes the OpenCL headers with the project's settings, and turns OpenCL's errors into Failure.
// Only the files in runtime/ include this; the stages use lane.h.

#ifndef TESSOCL_RUNTIME_OPENCL_H_
#define TESSOCL_RUNTIME_OPENCL_H_

// It must come before the bindings, which call what it defines.
#include "runtime/icd_loader.h"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <string>

#include "runtime/driver_threads.h"
#include "runtime/errors.h"

namespace tessocl {

// Names the call and the error.
std::string Describe(const cl::Error& error);

// Calls `work`, turning an OpenCL error into a Failure.
template <typename Work>
auto CallingOpenCl(const Work& work) {
  [[maybe_unused]] const DriverThreadName name;
  try {
    return work();
  } catch (const cl::Error& error) {
    throw Failure(Describe(error));
  }
}

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_OPENCL_H_
