// SPDX-License-Identifier: Apache-2.0

#include "stage_costs.h"

#include <gtest/gtest.h>

#include "module/fake_platform.h"

namespace tessocl {
namespace {

Profile Example() {
  return {{{"threshold", {0, 1e-6}}},
          {{FakeDevice(1, "a \"GPU\"\n", true).Identity(),
            "a \"GPU\"\n",
            false,
            350,
            {{"threshold", {1, 1e-7}}}}}};
}

TEST(Profile, SurvivesTheCache) {
  const os::Scratch scratch;
  const Cache cache(scratch / "cache");
  EXPECT_FALSE(Profile::Load(cache));
  ASSERT_TRUE(Example().Store(cache));
  ASSERT_TRUE(Profile::Load(cache));
  EXPECT_EQ(Profile::Load(cache)->Text(), Example().Text());
}

TEST(Profile, DescribesOneDriverVersion) {
  DeviceInfo device = FakeDevice(1, "a \"GPU\"\n", true);
  EXPECT_TRUE(Describes(Example(), {device}));
  EXPECT_FALSE(Describes(Example(), {device, FakeDevice(2, "new", true)}));
  device.driver = "2.0";
  EXPECT_FALSE(Describes(Example(), {device}));
}

TEST(Profile, DescribesADeviceWhoseNameIsNotUtf8) {
  const DeviceInfo device = FakeDevice(1, "Radeon\xae", true);
  const Profile profile{{}, {{device.Identity(), device.name, false, 0, {}}}};
  EXPECT_TRUE(Describes(Profile::Parse(profile.Text()).value(), {device}));
}

TEST(Profile, RefusesWhatItDidNotWrite) {
  const std::string text = Example().Text();
  for (size_t length = 0; length < text.size(); ++length) {
    EXPECT_FALSE(Profile::Parse(text.substr(0, length))) << length;
  }
  Profile negative = Example();
  negative.devices[0].start_ms = -1;
  EXPECT_FALSE(Profile::Parse(negative.Text()));
  EXPECT_FALSE(Profile::Parse(std::string(30000, '[') + std::string(30000, ']')));
}

TEST(Profile, ADeviceSavesOnlyOnWorkThatOutweighsItsFixedCost) {
  const Profile profile = Example();
  EXPECT_EQ(profile.Saving(profile.devices[0], "threshold", 1e6), 0);
  EXPECT_DOUBLE_EQ(profile.Saving(profile.devices[0], "threshold", 1e7), 8);
  EXPECT_EQ(profile.Saving(profile.devices[0], "sauvola", 1e9), 0);
}

TEST(Profile, NoiseGivesNoNegativeCost) {
  EXPECT_DOUBLE_EQ(Cost::Through(1, 3, 5, 11).At(10), 21);
  EXPECT_DOUBLE_EQ(Cost::Through(1, 9, 5, 4).At(1000), 4);
  EXPECT_DOUBLE_EQ(Cost::Through(1, 0, 5, 100).At(0), 0);
}

}  // namespace
}  // namespace tessocl
