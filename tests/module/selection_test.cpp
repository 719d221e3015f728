// SPDX-License-Identifier: Apache-2.0

#include <gtest/gtest.h>

#include "module/fake_platform.h"
#include "opencl_device_selection.h"

namespace tessocl {
namespace {

using Outcome = DeviceChoice::Outcome;

std::vector<DeviceInfo> Workstation() {
  std::vector<DeviceInfo> devices = {FakeDevice(1, "pthread-AMD Ryzen 9", false, 32),
                                     FakeDevice(2, "Intel(R) UHD Graphics 770", true, 256),
                                     FakeDevice(3, "NVIDIA GeForce RTX 4090", true, 128),
                                     FakeDevice(4, "Old Radeon", true, 999)};
  devices[1].shares_host_memory = true;
  devices[3].unusable = "it is older than OpenCL 1.2";
  return devices;
}

int Chosen(const char* setting, const std::vector<DeviceInfo>& devices = Workstation(),
           const Profile* profile = nullptr) {
  const DeviceInfo* const device = ChooseDevice(setting, devices, profile).device;
  return device == nullptr ? 0 : device->number;
}

Outcome OutcomeOf(const char* setting, const std::vector<DeviceInfo>& devices = Workstation()) {
  return ChooseDevice(setting, devices, nullptr).outcome;
}

TEST(Selection, TakesSettingsAsPeopleTypeThem) {
  const std::map<const char*, int> numbers = {
      {"1", 1},      {"2", 2},    {" 3\r\n", 3}, {"03", 3},   {"\"2\"", 2},    {"gpu", 3},
      {" GPU\t", 3}, {"Cpu", 1},  {"nvidia", 3}, {"4090", 3}, {"rtx 4090", 3}, {"Intel(R)", 2},
      {"", 3},       {"AUTO", 3}, {"  ", 3},     {"770", 2},  {"'ryzen'", 1}};
  for (const auto& [setting, number] : numbers) {
    EXPECT_EQ(Chosen(setting), number) << setting;
  }
}

TEST(Selection, TheHostHasThreeNames) {
  for (const char* setting : {"off", " Native ", "5"}) {
    EXPECT_EQ(OutcomeOf(setting), Outcome::kNone) << setting;
  }
  EXPECT_EQ(ModeOf("OFF"), DeviceMode::kOff);
}

TEST(Selection, AnythingElseGetsTheListOfDevices) {
  const std::vector<DeviceInfo> devices = Workstation();
  for (const char* setting : {"0", "9", "40", "-1", "1.5", "1,2", "99999999999999999999", "%s%n"}) {
    const DeviceChoice choice = ChooseDevice(setting, devices, nullptr);
    EXPECT_EQ(choice.outcome, Outcome::kMeaningless) << setting;
    EXPECT_NE(choice.reason.find("3 = NVIDIA GeForce RTX 4090"), std::string::npos);
  }
}

TEST(Selection, AnUnusableOrAbsentDeviceIsMissing) {
  EXPECT_EQ(OutcomeOf("4"), Outcome::kMissing);
  EXPECT_EQ(OutcomeOf("radeon"), Outcome::kMissing);
  EXPECT_EQ(OutcomeOf("gpu", {Workstation()[0]}), Outcome::kMissing);
  EXPECT_EQ(OutcomeOf("1", {}), Outcome::kMissing);
}

TEST(Selection, AutoTakesNoCpuDriver) {
  const std::vector<DeviceInfo> devices = {Workstation()[0]};
  EXPECT_EQ(Chosen("auto", devices), 0);
  Profile profile{{{"network", {0, 2e-7}}}, {{devices[0].Identity(), "", true, 0, {}}}};
  profile.devices[0].costs["network"] = {1, 1e-7};
  EXPECT_EQ(Chosen("auto", devices, &profile), 0);
  profile.devices[0].competes = false;
  EXPECT_EQ(profile.Fastest(), profile.devices.data());
  profile.devices[0].costs["network"] = {1, 1.9e-7};
  EXPECT_EQ(profile.Fastest(), nullptr);
  EXPECT_EQ(ChooseByProperties(devices).device, devices.data());
}

TEST(Selection, AProfileOutranksProperties) {
  const std::vector<DeviceInfo> devices = Workstation();
  const Profile profile{{},
                        {{devices[1].Identity(), "", false, 0, {{"network", {5, 0}}}},
                         {devices[2].Identity(), "", false, 0, {{"network", {50, 0}}}}}};
  EXPECT_EQ(Chosen("auto", devices, &profile), 2);
  EXPECT_EQ(Chosen("3", devices, &profile), 3);
}

}  // namespace
}  // namespace tessocl
