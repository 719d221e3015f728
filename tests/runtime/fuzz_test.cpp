// SPDX-License-Identifier: Apache-2.0
//
// Seeded mutations of valid input, for each parser of ours. $TEST_SLOW makes the runs 100 times as
// long.

#include <cfenv>
#include <cmath>
#include <random>
#include <vector>

#include "common/settings.h"
#include "opencl_device_selection.h"
#include "runtime/scratch.h"
#include "support/device.h"

namespace tessocl {
namespace {

class Mutator {
 public:
  // Calls `check` on damaged copies of the samples.
  static void Run(int runs, const std::vector<std::string>& samples,
                  const std::function<void(const std::string&)>& check) {
    Mutator mutator;
    for (int run = 0; run < runs * (SlowTests() ? 100 : 1) && !testing::Test::HasFailure(); ++run) {
      std::string text = samples[mutator.Below(samples.size())];
      for (size_t edits = 1 + mutator.Below(3); edits > 0; --edits) {
        mutator.Edit(text);
      }
      SCOPED_TRACE(testing::PrintToString(text));
      check(text);
    }
  }

 private:
  size_t Below(size_t limit) { return random_() % limit; }

  void Edit(std::string& text) {
    static const std::vector<std::string> kTokens = {
        "-",  "0",  "9",    "e308", "e-320", "1e999", "18446744073709551616",
        "\"", "[]", "null", "{}",   "\r\n",  " ",     "\xef\xbb\xbf",
        ",",  ".",  "\\u0", "%n",   "\xff",  "true",  std::string(2000, '[')};
    const size_t at = Below(text.size() + 1);
    switch (Below(5)) {
      case 0:
        text.replace(at, 1, 1, static_cast<char>(Below(256)));
        break;
      case 1:
        text.erase(at, Below(4) == 0 ? text.size() : 1 + Below(8));
        break;
      case 2:
        text.insert(Below(text.size() + 1), text.substr(at, Below(40)));
        break;
      default:
        text.replace(at, Below(4), kTokens[Below(kTokens.size())]);
    }
  }

  std::mt19937 random_{5};
};

std::vector<DeviceInfo> SomeDevices() {
  std::vector<DeviceInfo> devices(3);
  devices[0].name = "Fast Card 4090";
  devices[0].gpu = true;
  devices[1].name = "Processor (R) \xff";
  devices[1].cpu = true;
  devices[2].name = "Old Card";
  devices[2].unusable = "it is old";
  for (size_t i = 0; i < devices.size(); ++i) {
    devices[i].number = static_cast<int>(i + 1);
  }
  return devices;
}

void ExpectSound(const DeviceChoice& choice) {
  EXPECT_EQ(choice.device != nullptr, choice.outcome == DeviceChoice::Outcome::kDevice);
  EXPECT_TRUE(choice.device == nullptr || choice.device->unusable.empty());
  EXPECT_FALSE(choice.reason.empty());
}

TEST(Fuzz, CacheEntry) {
  const std::vector<std::string> sealed = {Cache::Seal("name", ""), Cache::Seal("name", "content")};
  Mutator::Run(20000, sealed, [&](const std::string& file) {
    EXPECT_EQ(Cache::Unseal("name", file).has_value(), file == sealed[0] || file == sealed[1]);
  });
}

TEST(Fuzz, Profile) {
  const std::vector<DeviceInfo> devices = SomeDevices();
  Profile sample;
  sample.host = {{"network", {0, 1.5e-7}}, {"threshold", {0.25, 3e-6}}};
  sample.devices = {{devices[0].Identity(), "card", false, 350, {{"network", {2, 1e-9}}}},
                    {devices[1].Identity(), "cpu", true, 80, {{"threshold", {1, 1e-6}}}}};
  int accepted = 0;
  Mutator::Run(5000, {sample.Text()}, [&](const std::string& text) {
    // As on every entry into the module.
    std::fenv_t traps;
    std::feholdexcept(&traps);
    if (const std::optional<Profile> profile = Profile::Parse(text)) {
      ++accepted;
      EXPECT_EQ(Profile::Parse(profile->Text()).value_or(Profile()).Text(), profile->Text());
      for (const DeviceScores& device : profile->devices) {
        EXPECT_TRUE(std::isfinite(profile->PageSaving(device)));
      }
      ExpectSound(ChooseDevice("auto", devices, &*profile));
    }
    std::fesetenv(&traps);
  });
  EXPECT_GT(accepted, 50);
}

TEST(Fuzz, DeviceSetting) {
  const std::vector<DeviceInfo> devices = SomeDevices();
  Mutator::Run(10000, {"1", "3", "4", "GPU", "cpu", "auto", "off", "native", "card", "4090"},
               [&](const std::string& setting) {
                 const DeviceChoice choice = ChooseDevice(setting, devices, nullptr);
                 ExpectSound(choice);
                 EXPECT_EQ(ChooseDevice(" " + Normalize(setting) + "\r", devices, nullptr).device,
                           choice.device);
                 EXPECT_EQ(ChooseDevice(setting, {}, nullptr).device, nullptr);
               });
}

TEST(Fuzz, Numbers) {
  Mutator::Run(5000, {"20", "960", "86400"}, [](const std::string& text) {
    const ScopedVariable timeout("TESSERACT_OPENCL_TIMEOUT", text.substr(0, 4).c_str());
    const ScopedVariable memory("TESSERACT_OPENCL_MEMORY", text.substr(0, 30).c_str());
    const Settings settings = Settings::FromEnvironment();
    EXPECT_TRUE(settings.timeout_seconds >= 1 && settings.timeout_seconds <= 86400);
    EXPECT_TRUE(settings.memory_bytes >= size_t{1} << 20 && settings.memory_bytes <= UINT32_MAX);
  });
}

}  // namespace
}  // namespace tessocl
