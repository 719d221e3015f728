// SPDX-License-Identifier: Apache-2.0

#include "network/batcher.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

#include "network/samples.h"
#include "runtime/errors.h"

namespace tessocl {
namespace {

// Even threads bring lines for one model, whose batches fail, and odd threads for another. A line's
// width tells which.
TEST(Batcher, JoinsOnlyEqualModelsAndTellsEachCallerOfAFailure) {
  const auto model_of = [](int32_t number) {
    return SampleModel({true, 6, 4, 5, {}, 7, {}, 9}, number);
  };
  const std::string failing = model_of(0)->identity();
  std::atomic<int> working = 0;
  std::atomic<bool> joined = false;
  Batcher batcher(1, [&](const ModelPtr& model, const Batcher::Lines& lines) {
    EXPECT_EQ(++working, 1);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    for (NetworkLine* line : lines) {
      EXPECT_EQ(line->width == 0, model->identity() == failing);
      ++line->done;
    }
    joined = joined || lines.size() > 1;
    --working;
    if (model->identity() == failing) {
      throw Failure("on purpose");
    }
  });
  std::vector<std::thread> threads;
  threads.reserve(8);
  for (int32_t thread = 0; thread < 8; ++thread) {
    threads.emplace_back([&, number = thread % 2] {
      const ModelPtr model = model_of(number);
      for (int round = 0; round < 10 || (!joined && round < 10000); ++round) {
        NetworkLine line = {nullptr, nullptr, nullptr, number, 0, nullptr};
        try {
          batcher.Run(model, {&line});
          EXPECT_EQ(number, 1);
        } catch (const Failure&) {
          EXPECT_EQ(number, 0);
        }
        EXPECT_EQ(line.done, 1);
      }
    });
  }
  std::for_each(threads.begin(), threads.end(), [](std::thread& thread) { thread.join(); });
  EXPECT_TRUE(joined);
}

}  // namespace
}  // namespace tessocl
