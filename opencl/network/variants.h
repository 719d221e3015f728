// SPDX-License-Identifier: Apache-2.0
//
// The sets of network kernels, and which of them a device may try.

#ifndef TESSOCL_NETWORK_VARIANTS_H_
#define TESSOCL_NETWORK_VARIANTS_H_

#include <string>
#include <vector>

#include "network/model.h"
#include "runtime/program.h"

namespace tessocl {

// What a program is compiled for, besides its variant. It serves every model of that kind.
struct ModelKind {
  bool integer = true;
  DotOrder dot_order = DotOrder::kSequential;  // For float models only.

  static ModelKind Of(const Model& model);
  static std::vector<ModelKind> All();
  std::string Name() const;
};

// The best first, "portable" last.
std::vector<std::string> VariantsFor(const DeviceInfo& device, ModelKind kind);

// Throws Declined for a name that VariantsFor gives for no device.
ProgramSource NetworkProgramSource(const DeviceInfo& device, const std::string& variant,
                                   ModelKind kind);

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_VARIANTS_H_
