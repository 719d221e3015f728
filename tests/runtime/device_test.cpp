// SPDX-License-Identifier: Apache-2.0

#include "support/device.h"

#include <numeric>
#include <thread>
#include <vector>

#include "runtime/scratch.h"
#include "runtime/verified_program.h"

namespace tessocl {
namespace {

constexpr size_t kMemory = size_t{64} << 20;

ProgramSource Adder() {
  ProgramSource source = ProgramSource::Assemble(*TestDeviceInfo(), "adder", {}, "");
  source.text += R"(
      kernel void add(LAUNCH, uint count, global uint* values, uint amount) {
        const uint item = item_number(first_group);
        if (item < count) values[item] += amount;
        reach_end(tally, turns);
      })";
  return source;
}

class RuntimeTest : public DeviceTest {
 protected:
  static void Fail(Device& device) {
    EXPECT_THROW(device.Execute([](Lane&) { throw Failure("broken"); }), Failure);
  }

  static void Succeed(Device& device, int calls) {
    for (int call = 0; call < calls; ++call) {
      device.Execute([](Lane&) {});
    }
  }
};

TEST_F(RuntimeTest, ThreadsCopyAndLaunchInPieces) {
  const auto pass = [](Lane&, const ProgramPtr&) { return std::set<std::string>(); };
  const ProgramPtr program = BuildAndVerify(*TestDevice(), Adder(), pass).program;
  const auto add = [&](uint32_t count) {
    std::vector<uint32_t> values(count);
    std::iota(values.begin(), values.end(), 0);
    const size_t bytes = BytesOf(values).size;
    auto* const start = reinterpret_cast<char*>(values.data());
    TestDevice()->Execute([&](Lane& lane) {
      const Buffer buffer = lane.Scratch(SmallSlot(0), bytes);
      lane.Upload(buffer, {{start, 3}, {nullptr, 0}, {start + 3, bytes - 3}});
      // At this cost the Pacer cuts the work into many launches.
      lane.RunItems({program, "add"}, count, 1e5, {buffer, 7});
      lane.Download(buffer, 0, {{start, bytes - 1}, {start + bytes - 1, 1}});
    });
    std::vector<uint32_t> expected(count);
    std::iota(expected.begin(), expected.end(), 7);
    EXPECT_TRUE(values == expected) << count;
  };
  std::vector<std::thread> threads;
  for (const uint32_t count : {1, 127, 129, 262144, 262145, 2097152, 5000001}) {
    threads.emplace_back(add, count);
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
}

TEST_F(RuntimeTest, WorkThatIsTooLargeIsNoFailure) {
  const auto device = OpenTestDevice(kMemory);
  for (int call = 0; call <= Device::kMaxFailures; ++call) {
    EXPECT_THROW(device->Execute([](Lane& lane) { lane.Scratch(kLargeSlot, kMemory); }), Declined);
  }
  EXPECT_FALSE(device->given_up());
}

TEST_F(RuntimeTest, GivesUpDespiteGoodCallsBetweenFailures) {
  const auto device = OpenTestDevice(kMemory);
  for (int failure = 0; failure < Device::kMaxFailures; ++failure) {
    Succeed(*device, Device::kCallsToRecover - 1);
    Fail(*device);
  }
  EXPECT_TRUE(device->given_up());
  EXPECT_THROW(device->Execute([](Lane&) { ADD_FAILURE(); }), Declined);
}

TEST_F(RuntimeTest, ForgetsRareFailures) {
  const auto device = OpenTestDevice(kMemory);
  for (int failure = 0; failure < 3 * Device::kMaxFailures; ++failure) {
    Fail(*device);
    Succeed(*device, Device::kCallsToRecover);
  }
  EXPECT_FALSE(device->given_up());
}

TEST_F(RuntimeTest, RemembersAVerdictForTheSameSourceAndRoom) {
  const ScratchDirectory scratch;
  const Cache cache(scratch / "cache");
  int tests = 0;
  const auto verify = [&](const std::string& comment, size_t memory) {
    ProgramSource source = Adder();
    source.text += "  // " + comment;
    const auto device = Device::Open(*TestDeviceInfo(), cache, memory);
    const std::set<std::string> wrong = {"add", "subtract"};
    EXPECT_EQ(BuildAndVerify(*device, source,
                             [&](Lane&, const ProgramPtr&) {
                               ++tests;
                               return std::set<std::string>(wrong);
                             })
                  .wrong,
              wrong);
    return tests;
  };
  EXPECT_EQ(verify("one", kMemory), 1);
  EXPECT_EQ(verify("one", kMemory), 1);
  EXPECT_EQ(verify("two", kMemory), 2);
  EXPECT_EQ(verify("one", kMemory / 2), 3);
  ClearVerdicts(cache);
  EXPECT_EQ(verify("one", kMemory), 4);
}

TEST(ProgramSource, KeyCoversDeviceDriverSourceAndOptions) {
  const ProgramSource source = {"name", "text", "options"};
  std::set<std::string> keys = {source.Key({}), ProgramSource{"name", "other", "options"}.Key({}),
                                ProgramSource{"name", "text", "other"}.Key({})};
  for (const auto part : {&DeviceInfo::name, &DeviceInfo::platform, &DeviceInfo::driver}) {
    DeviceInfo device;
    device.*part = "other";
    keys.insert(source.Key(device));
  }
  EXPECT_EQ(keys.size(), 6U);
}

}  // namespace
}  // namespace tessocl
