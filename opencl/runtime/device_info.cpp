// SPDX-License-Identifier: Apache-2.0

#include "runtime/device_info.h"

#include <algorithm>
#include <cstring>

#include "runtime/bytes.h"
#include "runtime/drivers.h"
#include "runtime/log.h"
#include "runtime/opencl.h"
#include "runtime/os.h"
#include "runtime/watch.h"

namespace tessocl {
namespace {

// Drivers pad names with spaces and NULs.
std::string Trimmed(const std::string& text) {
  const std::string cut = text.substr(0, text.find('\0'));
  const size_t first = cut.find_first_not_of(' ');
  return first == std::string::npos ? "" : cut.substr(first, cut.find_last_not_of(' ') - first + 1);
}

bool HostIsLittleEndian() {
  const uint32_t word = 1;
  char first = 0;
  std::memcpy(&first, &word, 1);
  return first == 1;
}

std::string WhyUnusable(const cl::Device& device, const DeviceInfo& info) {
  const std::string version = device.getInfo<CL_DEVICE_VERSION>();
  if (version.rfind("OpenCL 1.0", 0) == 0 || version.rfind("OpenCL 1.1", 0) == 0) {
    return "it is older than OpenCL 1.2";
  }
  if (device.getInfo<CL_DEVICE_AVAILABLE>() == CL_FALSE) {
    return "the driver reports it as unavailable";
  }
  if (device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_FALSE) {
    return "the driver has no compiler";
  }
  if ((device.getInfo<CL_DEVICE_ENDIAN_LITTLE>() != CL_FALSE) != HostIsLittleEndian()) {
    return "its byte order is not the processor's";
  }
  // Of what the embedded profile may leave out, the kernels need these two.
  if (Trimmed(device.getInfo<CL_DEVICE_PROFILE>()) != "FULL_PROFILE") {
    if (!info.HasExtension("cles_khr_int64")) {
      return "it has no 64-bit integers";
    }
    if ((device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_ROUND_TO_NEAREST) == 0) {
      return "it does not round to the nearest number";
    }
  }
  return "";
}

// NVIDIA's version of a GPU, with 61 for 6.1. 0 if the driver does not say.
cl_uint ComputeCapability(const cl::Device& device) {
  constexpr cl_device_info kMajor = 0x4000;
  const auto ask = [&](cl_device_info name) {
    cl_uint number = 0;
    return clGetDeviceInfo(device(), name, sizeof number, &number, nullptr) == CL_SUCCESS ? number
                                                                                          : 0;
  };
  return 10 * ask(kMajor) + ask(kMajor + 1);
}

void Query(const cl::Platform& platform, const cl::Device& device, DeviceInfo& info) {
  info.name = Trimmed(device.getInfo<CL_DEVICE_NAME>());
  info.platform = Trimmed(platform.getInfo<CL_PLATFORM_NAME>());
  info.driver = Trimmed(device.getInfo<CL_DRIVER_VERSION>());
  info.extensions = Trimmed(device.getInfo<CL_DEVICE_EXTENSIONS>());
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  // A simulator claims every type, and is neither.
  info.gpu = (type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU)) == CL_DEVICE_TYPE_GPU;
  info.cpu = (type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU)) == CL_DEVICE_TYPE_CPU;
  info.simulator = (type & CL_DEVICE_TYPE_GPU) != 0 && (type & CL_DEVICE_TYPE_CPU) != 0;
  info.dp4a = info.HasExtension("cl_nv_device_attribute_query") && ComputeCapability(device) >= 61;
  info.shares_host_memory = device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() != CL_FALSE;
  const cl_device_fp_config floats = device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>();
  info.exact_division = (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  info.denormals = (floats & CL_FP_DENORM) != 0;
  info.compute_units = std::max<cl_uint>(1, device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
  // PoCL prints a warning where it does not know the clock, as on ARM64.
  info.megahertz = info.cpu ? 0 : device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>();
  const std::vector<size_t> item_sizes = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  info.max_group_size =
      std::max<size_t>(1, std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                   item_sizes.empty() ? size_t{1} : item_sizes.front()));
  info.local_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
  info.global_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
  info.max_buffer_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  info.unusable = WhyUnusable(device, info);
}

void AddDevices(const cl::Platform& platform, std::vector<DeviceInfo>& found) {
  std::vector<cl::Device> devices;
  platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
  for (const cl::Device& device : devices) {
    DeviceInfo& info = found.emplace_back();
    info.id = device();
    info.number = static_cast<int>(found.size());
    try {
      Query(platform, device, info);
    } catch (const cl::Error& error) {
      info.unusable = Describe(error);
    }
  }
}

// The loader passes over a driver that it cannot load, and says nothing.
void AddUnloadedDrivers(std::vector<std::string>& problems) {
  for (const std::string& library : InstalledDrivers()) {
    if (const std::string error = os::WhyUnloadable(library); !error.empty()) {
      problems.push_back(
          ("the driver " + library).append(" is installed but cannot be loaded: ").append(error));
    }
  }
}

std::vector<DeviceInfo> Enumerate(std::vector<std::string>& problems) {
  [[maybe_unused]] const DriverThreadName name;
  std::vector<cl::Platform> platforms;
  try {
    const KeptList drivers("OCL_ICD_FILENAMES");
    const KeptList layers("OPENCL_LAYERS");
    cl::Platform::get(&platforms);
  } catch (const cl::Error& error) {
    // The loader also gives an error when no driver is installed.
    Log(LogLevel::kDebug, Describe(error));
    platforms.clear();
  } catch (const NoOpenCl& error) {
    problems.emplace_back(error.what());
    return {};
  }
  std::vector<DeviceInfo> found;
  for (const cl::Platform& platform : platforms) {
    try {
      const size_t before = found.size();
      AddDevices(platform, found);
      if (found.size() == before) {
        problems.push_back("the driver " + Trimmed(platform.getInfo<CL_PLATFORM_NAME>()) +
                           " is installed but offers no device");
      }
    } catch (const cl::Error& error) {
      problems.push_back("a driver is passed over: " + Describe(error));
    }
  }
  if (platforms.size() < InstalledDrivers().size()) {
    AddUnloadedDrivers(problems);
  }
  return found;
}

}  // namespace

std::string DeviceInfo::Identity() const {
  // A hash stays the same in JSON, whatever the names' encoding.
  const std::string names = platform + "\n" + name + "\n" + driver;
  return Hash(BytesOf(names));
}

bool DeviceInfo::HasExtension(const std::string& extension) const {
  return (" " + extensions + " ").find(" " + extension + " ") != std::string::npos;
}

std::vector<DeviceInfo> ListDevices(std::vector<std::string>* problems) {
  std::vector<std::string> found;
  const Watch watch(kBuildPatience);
  RequireRoomToCompile();
  std::vector<DeviceInfo> devices = Enumerate(found);
  for (const std::string& problem : found) {
    Log(LogLevel::kInfo, problem);
  }
  if (problems != nullptr) {
    *problems = found;
  }
  return devices;
}

}  // namespace tessocl
