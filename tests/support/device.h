// SPDX-License-Identifier: Apache-2.0
//
// The device on which the tests run: number $TEST_DEVICE, or the first.

#ifndef TESSOCL_TESTS_SUPPORT_DEVICE_H_
#define TESSOCL_TESTS_SUPPORT_DEVICE_H_

#include <gtest/gtest.h>

#include <cstddef>
#include <memory>

#include "runtime/device.h"

namespace tessocl {

// Skips its tests if there is no device, or fails them if $TEST_DEVICE_REQUIRED is set.
class DeviceTest : public testing::Test {
 protected:
  void SetUp() override;
};

// Null if there is no usable device.
const DeviceInfo* TestDeviceInfo();

// The one that all tests of a program share, with the default memory.
std::shared_ptr<Device> TestDevice();

// A new context, with lanes and a failure count of its own.
std::shared_ptr<Device> OpenTestDevice(size_t memory_bytes);

// Whether $TEST_SLOW asks for the cases that take too long for CI.
bool SlowTests();

}  // namespace tessocl

#endif  // TESSOCL_TESTS_SUPPORT_DEVICE_H_
