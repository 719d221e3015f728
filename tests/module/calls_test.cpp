// SPDX-License-Identifier: Apache-2.0
//
// The interface's arguments from callers of other releases.

#include "session/calls.h"

#include <gtest/gtest.h>

#include "module/stage_caller.h"
#include "runtime/errors.h"

namespace tessocl {
namespace {

TEST(Calls, AShorterStructIsFilledWithZerosAndALongerOneMustEndInThem) {
  struct Longer {
    TessOclFullLine line;
    uint64_t added;
  };
  const std::array<Longer, 2> lines = {{{{nullptr, nullptr, nullptr, 5, 1, nullptr}, 0},
                                        {{nullptr, nullptr, nullptr, 6, 1, nullptr}, 9}}};
  EXPECT_EQ(Sized(&lines[0].line, sizeof(Longer)).width, 5);
  EXPECT_THROW(Sized(&lines[0].line, sizeof(Longer), 1), Declined);
  const TessOclFullLine shorter = Sized(&lines[1].line, offsetof(TessOclFullLine, done));
  EXPECT_EQ(shorter.width, 6);
  EXPECT_EQ(shorter.done, 0);
}

TEST(Calls, WhatThisReleaseDoesNotKnowIsDeclined) {
  StageCaller caller(TypicalJob("sauvola", 99, 99), nullptr, nullptr);
  TessOclCall& call = caller.call;
  std::array<double, 12> parameters = {5, 0.25};
  call.parameters = parameters.data();
  call.parameter_count = parameters.size();
  EXPECT_NO_THROW(CheckJob(CallOf(call).job));
  for (const size_t index : {2, 11}) {
    parameters[index] = 1;
    EXPECT_THROW(CheckJob(CallOf(call).job), Declined) << index;
    parameters[index] = 0;
  }
  call.parameter_count = 1;
  EXPECT_EQ(CallOf(call).job.Fraction(1), 0);
  call.stage = "later";
  EXPECT_THROW(CallOf(call), Declined);
}

TEST(Calls, TheFirstReleasesJobsKeepTheirMeaning) {
  const auto parameters = [](int stage, const char* name) {
    const ImageJob job = JobOf({stage, 99, 99, 8, 100, 0, 0, 99, 99, {20, 21, 22}, 0.5F});
    EXPECT_STREQ(job.stage->name, name);
    return std::vector(job.parameters.begin(), job.parameters.begin() + 3);
  };
  EXPECT_EQ(parameters(0, "pack"), (std::vector<double>{0, 0, 0}));
  EXPECT_EQ(parameters(1, "grey"), (std::vector<double>{0, 0, 0}));
  EXPECT_EQ(parameters(2, "threshold"), (std::vector<double>{0, 0, 0}));
  EXPECT_EQ(parameters(3, "line_masks"), (std::vector<double>{20, 21, 22}));
  EXPECT_EQ(parameters(4, "tiled_otsu"), (std::vector<double>{20, 21, 0.5}));
  EXPECT_EQ(parameters(5, "sauvola"), (std::vector<double>{20, 0.5, 0}));
  EXPECT_THROW(parameters(6, ""), Declined);
}

}  // namespace
}  // namespace tessocl
