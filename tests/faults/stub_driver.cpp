// SPDX-License-Identifier: Apache-2.0
//
// A driver with three useless platforms: one has no device, one fails to list its devices, and one
// lists a device that answers no question.

#include <array>

#include "faults/icd.h"

namespace tessocl {
namespace {

struct Object {
  const cl_icd_dispatch* dispatch;
};

cl_icd_dispatch dispatch;
std::array<Object, 3> platforms = {{{&dispatch}, {&dispatch}, {&dispatch}}};
Object device = {&dispatch};

cl_int GetPlatformInfo(cl_platform_id /*platform*/, cl_platform_info name, size_t room, void* value,
                       size_t* size) {
  const char* const text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                           : name == CL_PLATFORM_VERSION  ? "OpenCL 1.2 stub"
                                                          : "stub";
  return AnswerText(text, {room, value, size});
}

cl_int GetDeviceIds(cl_platform_id platform, cl_device_type /*type*/, cl_uint /*room*/,
                    cl_device_id* devices, cl_uint* count) {
  const auto index = reinterpret_cast<Object*>(platform) - platforms.data();
  if (index < 2) {
    return index == 0 ? CL_DEVICE_NOT_FOUND : CL_OUT_OF_HOST_MEMORY;
  }
  if (devices != nullptr) {
    *devices = reinterpret_cast<cl_device_id>(&device);
  }
  if (count != nullptr) {
    *count = 1;
  }
  return CL_SUCCESS;
}

cl_int GetPlatformIds(cl_uint room, cl_platform_id* found, cl_uint* count) {
  dispatch.clGetPlatformInfo = GetPlatformInfo;
  dispatch.clGetDeviceIDs = GetDeviceIds;
  dispatch.clGetDeviceInfo = [](auto...) -> cl_int { return CL_INVALID_DEVICE; };
  dispatch.clRetainDevice = [](cl_device_id) -> cl_int { return CL_SUCCESS; };
  dispatch.clReleaseDevice = dispatch.clRetainDevice;
  for (size_t i = 0; found != nullptr && i < room && i < platforms.size(); ++i) {
    found[i] = reinterpret_cast<cl_platform_id>(&platforms[i]);
  }
  if (count != nullptr) {
    *count = platforms.size();
  }
  return CL_SUCCESS;
}

}  // namespace
}  // namespace tessocl

void* clGetExtensionFunctionAddress(const char* func_name) {
  const std::string name = func_name;
  if (name == "clIcdGetPlatformIDsKHR") {
    return reinterpret_cast<void*>(tessocl::GetPlatformIds);
  }
  return name == "clGetPlatformInfo" ? reinterpret_cast<void*>(tessocl::GetPlatformInfo) : nullptr;
}
