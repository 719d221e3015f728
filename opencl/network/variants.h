// SPDX-License-Identifier: Apache-2.0
//
// The network's kernels can be compiled in several variants: for NVIDIA's GPUs, for CPU drivers,
// and in portable OpenCL C. This file says which of them a device may try, and assembles the source
// and the compiler's options for each.

#ifndef TESSOCL_NETWORK_VARIANTS_H_
#define TESSOCL_NETWORK_VARIANTS_H_

#include <array>
#include <string>
#include <vector>

#include "network/model.h"
#include "runtime/program.h"
#include "runtime/stage.h"

namespace tessocl {

// The network as a stage, for integer and for float models. What an image stage's descriptor holds
// besides is here in Model's limits, the variants' kernels, twin.h and samples.h.
constexpr Stage kIntegerNetwork = {"network", true, "", 1.2e-8};
constexpr Stage kFloatNetwork = {"float_network", false, "", 2.5e-8};

constexpr const char* NetworkName(bool integer) {
  return (integer ? kIntegerNetwork : kFloatNetwork).name;
}

// What a program is compiled for, besides its variant. It serves every model of that kind.
struct ModelKind {
  bool integer = true;
  DotOrder dot_order = DotOrder::kSequential;  // For float models only.
  bool fused = false;                          // As in HostRounding.

  static ModelKind Of(const Model& model);
  // Those that the usual builds of Tesseract need, by whether they fuse.
  static std::vector<ModelKind> All(bool fused = false);
  std::string Name() const;
};

struct Variant {
  const char* name;
  size_t lanes;   // The units that a work-item computes at once.
  bool resident;  // Whether layers of kResidentUnits have kernels of their own.
};

constexpr std::array<size_t, 4> kResidentUnits = {64, 96, 128, 192};

// Throws Declined for an unknown name.
const Variant& FindVariant(const std::string& name);

// Each runs on any device, if slowly.
std::vector<std::string> AllVariants(ModelKind kind);
// Those that suit the device: the best first, "portable" last.
std::vector<std::string> VariantsFor(const DeviceInfo& device, ModelKind kind);

// The compiler's options that oclkernels/network.cl reads.
std::string ArithmeticOptions(size_t lanes, ModelKind kind);

ProgramSource NetworkProgramSource(const DeviceInfo& device, const std::string& variant,
                                   ModelKind kind);

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_VARIANTS_H_
