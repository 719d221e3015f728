// SPDX-License-Identifier: Apache-2.0

#include "support/device.h"

#include <string>
#include <vector>

#include "common/settings.h"
#include "runtime/os.h"

namespace tessocl {

void DeviceTest::SetUp() {
  if (TestDeviceInfo() == nullptr) {
    ASSERT_EQ(Getenv("TEST_DEVICE_REQUIRED"), "") << "there is no usable OpenCL device";
    GTEST_SKIP() << "there is no usable OpenCL device";
  }
}

const DeviceInfo* TestDeviceInfo() {
  static const std::vector<DeviceInfo> devices = ListDevices();
  const std::string chosen = Getenv("TEST_DEVICE");
  for (const DeviceInfo& device : devices) {
    if (std::to_string(device.number) == (chosen.empty() ? "1" : chosen)) {
      return device.unusable.empty() ? &device : nullptr;
    }
  }
  return nullptr;
}

std::shared_ptr<Device> TestDevice() {
  // Never destroyed, like the module's: a driver may be gone before static destructors run.
  static const auto* const device = new std::shared_ptr(OpenTestDevice(Settings().memory_bytes));
  return *device;
}

std::shared_ptr<Device> OpenTestDevice(size_t memory_bytes) {
  return Device::Open(*TestDeviceInfo(), Cache(), memory_bytes);
}

bool SlowTests() {
  return !Getenv("TEST_SLOW").empty();
}

}  // namespace tessocl
