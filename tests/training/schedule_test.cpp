// SPDX-License-Identifier: Apache-2.0
//
// When `train` ends by itself.

#include "tool/train/schedule.h"

#include <gtest/gtest.h>

#include "common/training_pauses.h"

namespace tessocl::train {
namespace {

// Where it ends if the held-back error stays the same.
int EndAt(double error) {
  const Schedule schedule(300);
  Curve curve = {{0, {}, error}};
  for (int pause = 0; pause < schedule.End(curve);) {
    pause = PauseAfter(pause);
    if (schedule.IsTestDue(curve, pause)) {
      curve.push_back({pause, {}, error});
    }
  }
  return curve.back().iterations;
}

TEST(Schedule, EndsSoonOnceANetworkThatReadsGainsNothing) {
  EXPECT_LT(EndAt(2), 5000);
}

TEST(Schedule, WaitsLongForANetworkThatCannotReadYet) {
  EXPECT_GT(EndAt(100), 50000);
  EXPECT_LT(EndAt(100), 60000);
}

}  // namespace
}  // namespace tessocl::train
