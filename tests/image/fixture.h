// SPDX-License-Identifier: Apache-2.0
//
// The fixture of the tests that run image stages on a device.

#ifndef TESSOCL_TESTS_IMAGE_FIXTURE_H_
#define TESSOCL_TESTS_IMAGE_FIXTURE_H_

#include <gtest/gtest.h>

#include "image/harness.h"
#include "support/device.h"

namespace tessocl {

class ImageTest : public DeviceTest {
 protected:
  static const ImageHarness& harness() {
    // Never destroyed, like the device.
    static const auto* const shared = new ImageHarness(TestDevice());
    return *shared;
  }

  // `source` is a seed or the words themselves.
  template <typename Source = uint32_t>
  static void Check(const ImageJob& job, const Source& source = 1) {
    EXPECT_EQ(harness().Difference(job, source), "");
  }
};

}  // namespace tessocl

#endif  // TESSOCL_TESTS_IMAGE_FIXTURE_H_
