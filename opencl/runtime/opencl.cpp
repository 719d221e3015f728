// SPDX-License-Identifier: Apache-2.0

#include "runtime/opencl.h"

namespace tessocl {
namespace {

const char* ErrorName(cl_int code) {
#define TESSOCL_NAME(name) \
  case name:               \
    return #name
  switch (code) {
    TESSOCL_NAME(CL_DEVICE_NOT_FOUND);
    TESSOCL_NAME(CL_DEVICE_NOT_AVAILABLE);
    TESSOCL_NAME(CL_COMPILER_NOT_AVAILABLE);
    TESSOCL_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    TESSOCL_NAME(CL_OUT_OF_RESOURCES);
    TESSOCL_NAME(CL_OUT_OF_HOST_MEMORY);
    TESSOCL_NAME(CL_BUILD_PROGRAM_FAILURE);
    TESSOCL_NAME(CL_MAP_FAILURE);
    TESSOCL_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    TESSOCL_NAME(CL_INVALID_VALUE);
    TESSOCL_NAME(CL_INVALID_BINARY);
    TESSOCL_NAME(CL_INVALID_BUILD_OPTIONS);
    TESSOCL_NAME(CL_INVALID_COMMAND_QUEUE);
    TESSOCL_NAME(CL_INVALID_KERNEL_ARGS);
    TESSOCL_NAME(CL_INVALID_ARG_SIZE);
    TESSOCL_NAME(CL_INVALID_WORK_GROUP_SIZE);
    TESSOCL_NAME(CL_INVALID_BUFFER_SIZE);
    default:
      return "an OpenCL error";
  }
#undef TESSOCL_NAME
}

}  // namespace

std::string Describe(const cl::Error& error) {
  return std::string(error.what()) + " failed with " + ErrorName(error.err()) + " (" +
         std::to_string(error.err()) + ")";
}

}  // namespace tessocl
