// SPDX-License-Identifier: Apache-2.0
//
// Usage: programs write DIRECTORY
//        programs build DEVICE_NUMBER
//
// Takes every program that the module can ask for, with warnings as errors. `write` saves each
// source and prints its file and options. `build` has a driver compile those that suit it.

#include <cstdio>
#include <fstream>
#include <set>
#include <string>
#include <vector>

#include "common/settings.h"
#include "image/stages.h"
#include "network/variants.h"
#include "oclkernels/embedded.h"
#include "runtime/device.h"
#include "runtime/watch.h"
#include "stages/array_stage.h"
#include "training/kernels.h"

namespace tessocl {
namespace {

// One for each combination of the properties that decide an option.
std::vector<DeviceInfo> Devices() {
  std::vector<DeviceInfo> devices;
  for (const bool exact : {false, true}) {
    for (const bool dp4a : {false, true}) {
      DeviceInfo& device = devices.emplace_back();
      device.exact_division = exact;
      device.denormals = exact;
      device.dp4a = dp4a;
    }
  }
  return devices;
}

std::vector<ProgramSource> AllPrograms() {
  std::vector<ProgramSource> programs;
  std::set<std::string> seen;
  const auto add = [&](ProgramSource source) {
    source.options.replace(source.options.find(" -w"), 3, " -Werror");
    if (seen.insert(source.Key({})).second) {
      programs.push_back(source);
    }
  };
  for (const DeviceInfo& device : Devices()) {
    add(ImageProgramSource(device));
    for (const ArrayStage* const stage : ArrayStages()) {
      if (stage->run != nullptr) {
        add(ProgramSourceOf(*stage, device));
      }
    }
    add(ProgramSource::Assemble(device, "checksum", {kernels::kChecksum}, ""));
    for (const ModelKind kind : ModelKind::All()) {
      for (const std::string& variant : AllVariants(kind)) {
        add(NetworkProgramSource(device, variant, kind));
      }
    }
  }
  // Fusing changes the same few lines in every variant.
  add(NetworkProgramSource(Devices().back(), "portable", {false, DotOrder::kEightPaired, true}));
  add(training::SourceFor(Devices().back(), {nullptr, 1, true, true},
                          {false, DotOrder::kEightPaired, true}));
  add(training::SourceFor(Devices().back(), {nullptr, 1, true}, {false, DotOrder::kSixteenFused}));
  add(training::SourceFor(Devices().front(), {nullptr, 1, false}, {false, DotOrder::kEightLanes}));
  add(training::SourceFor(Devices().front(), {nullptr, 16, false},
                          {false, DotOrder::kSixteenFused}));
  return programs;
}

void Write(const std::string& directory) {
  int number = 0;
  for (const ProgramSource& source : AllPrograms()) {
    const std::string file = std::to_string(++number) + ".cl";
    std::ofstream(std::filesystem::path(directory) / file) << source.text;
    std::printf("%s %s\n", file.c_str(), source.options.c_str());
  }
}

void Build(size_t device_number) {
  // With a cache, the driver would also be asked for a binary, which takes far longer.
  const Cache none("");
  const DeviceInfo info = ListDevices().at(device_number - 1);
  const auto device = Device::Open(info, none, Settings().memory_bytes);
  for (const ProgramSource& source : AllPrograms()) {
    const auto lacks = [&](const char* option, bool able) {
      return !able && source.options.find(option) != std::string::npos;
    };
    if (!lacks("-DPTX", info.dp4a) && !lacks("-DEXACT_DIVISION", info.exact_division) &&
        (info.HasExtension("cl_khr_fp64") ||
         source.text.find("cl_khr_fp64") == std::string::npos)) {
      device->Execute([device, source](Lane&) { device->Build(source); }, kBuildPatience);
      std::printf("%s\n", source.options.c_str());
    }
  }
}

}  // namespace
}  // namespace tessocl

int main(int argc, char** argv) {
  const std::string action = argc == 3 ? argv[1] : "";
  if (action == "write") {
    tessocl::Write(argv[2]);
  } else if (action == "build") {
    tessocl::Build(std::stoul(argv[2]));
  } else {
    std::fputs("usage: programs write DIRECTORY | build DEVICE_NUMBER\n", stderr);
    return 2;
  }
}
