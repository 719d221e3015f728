// SPDX-License-Identifier: Apache-2.0
//
// The network on boxes of a page: a device against the native form.

#include <gtest/gtest.h>

#include <thread>

#include "engine.h"
#include "support/calls.h"
#include "support/device.h"
#include "support/network.h"

namespace tessocl {
namespace {

// The last four are too narrow, too wide for the model, and outside the page.
const std::vector<lines::Box> kBoxes = {
    {0, 0, 150, 13, 0, 0}, {7, 3, 18, 50, 1, 0},  {40, 20, 77, 7, 2, 0},
    {141, 2, 9, 58, 3, 0}, {5, 5, 90, 30, 0, 0},  {9, 9, 2, 20, 0, 0},
    {0, 0, 150, 2, 0, 0},  {100, 0, 51, 9, 0, 0}, {0, INT32_MAX, 9, 9, 0, 0}};

class Boxes : public DeviceTest {
 protected:
  static Engine& engine() {
    static auto& one = *new Engine(TestDevice());
    return one;
  }

  static std::vector<int32_t> Compare(int depth, float doubt, uint32_t seed) {
    BoxArrays expected(SmallModel<true>(), kBoxes, depth, doubt, seed);
    BoxArrays found(SmallModel<true>(), kBoxes, depth, doubt, seed);
    native::NativeBackend(native::NativeBackend::BestSet()).Run(expected.call);
    engine().Run(found.call);
    EXPECT_EQ(found.done, expected.done);
    EXPECT_TRUE(found.ranks == expected.ranks);
    return found.done;
  }
};

TEST_F(Boxes, ThoseInDoubtRunTwice) {
  for (const int depth : {1, 8, 32}) {
    EXPECT_EQ(Compare(depth, 0, 1), (std::vector{1, 1, 1, 1, 1, 0, 0, 0, 0}));
    EXPECT_EQ(Compare(depth, 2, 1), (std::vector{2, 2, 2, 2, 2, 0, 0, 0, 0}));
  }
}

TEST_F(Boxes, OfSeveralPagesShareBatches) {
  std::vector<std::thread> threads;
  for (uint32_t thread = 0; thread < 6; ++thread) {
    threads.emplace_back([thread] {
      for (uint32_t round = 0; round < 4; ++round) {
        Compare(std::array{1, 8, 32}[thread % 3], 2, 4 * thread + round);
      }
    });
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
}

TEST_F(Boxes, ANumberedPageIsSentOnce) {
  BoxArrays arrays(SmallModel<true>(), kBoxes, 8, 0);
  arrays.call.owner = 3;
  arrays.call.inputs[0].number = 1;
  engine().Run(arrays.call);
  const auto expected = arrays.ranks;
  arrays.ranks[0].clear();
  arrays.call.inputs[0].data = nullptr;
  engine().Run(arrays.call);
  EXPECT_TRUE(arrays.ranks == expected);
  engine().Forget(3);
  EXPECT_THROW(engine().Run(arrays.call), SourceLost);
}

TEST_F(Boxes, ALineOfHardlyAnyContrastIsLeft) {
  // It is not scaled.
  BoxArrays arrays(SmallModel<true>(), {{0, 0, 148, 9, 0, 0}}, 8, 0);
  native::NativeBackend native(std::nullopt);
  for (Backend* const backend : std::array<Backend*, 2>{&native, &engine()}) {
    std::fill(arrays.pixels.begin(), arrays.pixels.end(), 0x65656565);
    backend->Run(arrays.call);
    EXPECT_EQ(arrays.done[0], 1);
    // One dip, which counts as 101, and peaks whose upper quartile is 101.75.
    arrays.pixels[4 * 38 + 5] = 0x65646565;
    backend->Run(arrays.call);
    EXPECT_EQ(arrays.done[0], 0);
  }
}

TEST_F(Boxes, MalformedCallsAreDeclined) {
  const auto declines = [](const std::function<void(BoxArrays&)>& spoil) {
    BoxArrays arrays(SmallModel<true>(), kBoxes, 8, 0);
    spoil(arrays);
    EXPECT_THROW(engine().Run(arrays.call), Declined);
  };
  declines([](BoxArrays& arrays) { ++arrays.shape[1]; });
  declines([](BoxArrays& arrays) { arrays.shape[2] = 4; });
  declines([](BoxArrays& arrays) { arrays.null_code = 12; });
  declines([](BoxArrays& arrays) { arrays.call.inputs[2].bytes -= 4; });
  declines([](BoxArrays& arrays) { arrays.call.results.pop_back(); });
  declines([](BoxArrays& arrays) { arrays.call.model = nullptr; });
}

}  // namespace
}  // namespace tessocl
