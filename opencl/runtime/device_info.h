// SPDX-License-Identifier: Apache-2.0
//
// The devices that the installed drivers offer.

#ifndef TESSOCL_RUNTIME_DEVICE_INFO_H_
#define TESSOCL_RUNTIME_DEVICE_INFO_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace tessocl {

struct DeviceInfo {
  void* id = nullptr;  // The cl_device_id.
  int number = 0;      // From 1, in the order of platforms and devices.
  std::string name;
  std::string platform;
  std::string driver;
  std::string extensions;
  bool gpu = false;
  bool cpu = false;
  bool simulator = false;  // It is too slow for work of a real size.
  bool dp4a = false;       // NVIDIA's instruction, which its older GPUs lack.
  bool shares_host_memory = false;
  bool exact_division = false;
  bool denormals = false;
  unsigned compute_units = 1;
  unsigned megahertz = 0;
  size_t max_group_size = 1;
  uint64_t local_bytes = 0;
  uint64_t global_bytes = 0;
  uint64_t max_buffer_bytes = 0;
  std::string unusable;  // Why the device cannot be used; empty if it can.

  // The same for the same device and driver in another process.
  std::string Identity() const;
  bool HasExtension(const std::string& extension) const;
};

// Loads the drivers. A broken platform or device hides no other. Throws Failure only if the
// drivers would lack room. `problems` gets a sentence for each one that offers no device.
std::vector<DeviceInfo> ListDevices(std::vector<std::string>* problems = nullptr);

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_DEVICE_INFO_H_
