// SPDX-License-Identifier: Apache-2.0

#include "runtime/pacer.h"

#include <gtest/gtest.h>

namespace tessocl {
namespace {

constexpr double kPromisedSeconds = 0.1;

// Launches all that is allowed on a device that does `speed` a second. Returns the time.
double Launch(Pacer& pacer, double speed) {
  const double seconds = 1e-5 + pacer.allowance() / speed;
  pacer.Record(pacer.allowance(), seconds, seconds);
  return seconds;
}

TEST(Pacer, WantsTheTimeOfEveryLaunchThatMayBeLong) {
  Pacer pacer;
  EXPECT_TRUE(pacer.WantsTime(1));
  Launch(pacer, 1e11);
  EXPECT_FALSE(pacer.WantsTime(pacer.allowance() / 10));
  EXPECT_TRUE(pacer.WantsTime(pacer.allowance() / 2));
  pacer.Doubt();
  EXPECT_TRUE(pacer.WantsTime(1));
  Launch(pacer, 1e6);
  EXPECT_TRUE(pacer.WantsTime(1));
}

TEST(Pacer, ReachesItsTargetInAFewLaunchesAtAnySpeed) {
  for (const double speed : {3e7, 1e9, 1e11, 1e13, 1e15}) {
    Pacer pacer;
    for (int launch = 0; launch < 6; ++launch) {
      EXPECT_LT(Launch(pacer, speed), kPromisedSeconds) << speed;
    }
    EXPECT_NEAR(Launch(pacer, speed), Pacer::kTargetSeconds, 1e-3) << speed;
  }
}

TEST(Pacer, FollowsADeviceThatSlowsDown) {
  Pacer pacer;
  for (int launch = 0; launch < 6; ++launch) {
    Launch(pacer, 1e12);
  }
  for (const double speed : {3e11, 8e10, 2e10, 5e9}) {
    EXPECT_LT(Launch(pacer, speed), kPromisedSeconds) << speed;
  }
}

TEST(Pacer, GrowsByTheLongestAndShrinksByTheShortestTimeThatIsPossible) {
  Pacer pacer;
  const double first = pacer.allowance();
  pacer.Record(first, 0, 10);
  EXPECT_EQ(pacer.allowance(), first);
  pacer.Record(first, 0, Pacer::kTargetSeconds / 2);
  EXPECT_DOUBLE_EQ(pacer.allowance(), 2 * first);
  pacer.Record(first, 2 * Pacer::kTargetSeconds, 10);
  EXPECT_DOUBLE_EQ(pacer.allowance(), first / 2);
}

TEST(Pacer, LearnsLittleFromTinyLaunches) {
  Pacer pacer;
  const double first = pacer.allowance();
  pacer.Record(100, 0, 0);
  pacer.Record(100, 1e-3, 1e-3);
  pacer.Record(0, 1, 1);
  EXPECT_EQ(pacer.allowance(), first);
}

}  // namespace
}  // namespace tessocl
