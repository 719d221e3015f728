// SPDX-License-Identifier: Apache-2.0
//
// Redirects each OpenCL function that we use, so that OpenCL's library is opened at the first call
// and need not be linked. The tool then starts on a system that has none. Calling a function that
// is not listed here gives an error when the tool is linked.

#ifndef TESSOCL_RUNTIME_ICD_LOADER_H_
#define TESSOCL_RUNTIME_ICD_LOADER_H_

// macOS always has its framework, which is linked.
#ifndef __APPLE__

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/opencl.h>

#include <cstdint>
#include <string_view>

#include "runtime/os.h"

namespace tessocl {

// Several functions have the same type, so a number tells them apart.
constexpr uint64_t NumberOfName(std::string_view name) {
  uint64_t number = 0;
  for (const char letter : name) {
    number = number * 131 + letter;
  }
  return number;
}

template <typename Function, uint64_t kNumber>
Function& Loaded(const char* name) {
  static auto* const function = reinterpret_cast<Function*>(os::OpenClFunction(name));
  return *function;
}

}  // namespace tessocl

#define TESSOCL_LOADED(name) tessocl::Loaded<decltype(::name), tessocl::NumberOfName(#name)>(#name)

#define clBuildProgram TESSOCL_LOADED(clBuildProgram)
#define clCreateBuffer TESSOCL_LOADED(clCreateBuffer)
#define clCreateCommandQueue TESSOCL_LOADED(clCreateCommandQueue)
#define clCreateContext TESSOCL_LOADED(clCreateContext)
#define clCreateContextFromType TESSOCL_LOADED(clCreateContextFromType)
#define clCreateKernel TESSOCL_LOADED(clCreateKernel)
#define clCreateProgramWithBinary TESSOCL_LOADED(clCreateProgramWithBinary)
#define clCreateProgramWithSource TESSOCL_LOADED(clCreateProgramWithSource)
#define clEnqueueCopyBuffer TESSOCL_LOADED(clEnqueueCopyBuffer)
#define clEnqueueMapBuffer TESSOCL_LOADED(clEnqueueMapBuffer)
#define clEnqueueNDRangeKernel TESSOCL_LOADED(clEnqueueNDRangeKernel)
#define clEnqueueReadBuffer TESSOCL_LOADED(clEnqueueReadBuffer)
#define clEnqueueUnmapMemObject TESSOCL_LOADED(clEnqueueUnmapMemObject)
#define clEnqueueWriteBuffer TESSOCL_LOADED(clEnqueueWriteBuffer)
#define clFinish TESSOCL_LOADED(clFinish)
#define clFlush TESSOCL_LOADED(clFlush)
#define clGetContextInfo TESSOCL_LOADED(clGetContextInfo)
#define clGetDeviceIDs TESSOCL_LOADED(clGetDeviceIDs)
#define clGetDeviceInfo TESSOCL_LOADED(clGetDeviceInfo)
#define clGetEventInfo TESSOCL_LOADED(clGetEventInfo)
#define clGetEventProfilingInfo TESSOCL_LOADED(clGetEventProfilingInfo)
#define clGetKernelWorkGroupInfo TESSOCL_LOADED(clGetKernelWorkGroupInfo)
#define clGetPlatformIDs TESSOCL_LOADED(clGetPlatformIDs)
#define clGetPlatformInfo TESSOCL_LOADED(clGetPlatformInfo)
#define clGetProgramBuildInfo TESSOCL_LOADED(clGetProgramBuildInfo)
#define clGetProgramInfo TESSOCL_LOADED(clGetProgramInfo)
#define clReleaseCommandQueue TESSOCL_LOADED(clReleaseCommandQueue)
#define clReleaseContext TESSOCL_LOADED(clReleaseContext)
#define clReleaseDevice TESSOCL_LOADED(clReleaseDevice)
#define clReleaseEvent TESSOCL_LOADED(clReleaseEvent)
#define clReleaseKernel TESSOCL_LOADED(clReleaseKernel)
#define clReleaseMemObject TESSOCL_LOADED(clReleaseMemObject)
#define clReleaseProgram TESSOCL_LOADED(clReleaseProgram)
#define clRetainCommandQueue TESSOCL_LOADED(clRetainCommandQueue)
#define clRetainContext TESSOCL_LOADED(clRetainContext)
#define clRetainDevice TESSOCL_LOADED(clRetainDevice)
#define clRetainEvent TESSOCL_LOADED(clRetainEvent)
#define clRetainKernel TESSOCL_LOADED(clRetainKernel)
#define clRetainMemObject TESSOCL_LOADED(clRetainMemObject)
#define clRetainProgram TESSOCL_LOADED(clRetainProgram)
#define clSetKernelArg TESSOCL_LOADED(clSetKernelArg)
#define clWaitForEvents TESSOCL_LOADED(clWaitForEvents)

#endif  // __APPLE__

#endif  // TESSOCL_RUNTIME_ICD_LOADER_H_
