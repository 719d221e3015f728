// SPDX-License-Identifier: Apache-2.0

#include "network/variants.h"

#include <algorithm>
#include <array>

#include "oclkernels/embedded.h"
#include "runtime/errors.h"

namespace tessocl {
namespace {

constexpr std::array<Variant, 3> kVariants = {{
    {"nvidia", 1, true},
    {"cpu", 16, false},
    {"portable", 1, false},
}};

bool Suits(const Variant& variant, const DeviceInfo& device) {
  return (!variant.resident || device.dp4a) && (variant.lanes == 1 || (device.cpu && !device.gpu));
}

}  // namespace

ModelKind ModelKind::Of(const Model& model) {
  return {model.integer(), model.integer() ? DotOrder::kSequential : model.rounding().dot_order,
          model.rounding().fused};
}

std::vector<ModelKind> ModelKind::All(bool fused) {
  if (fused) {
    return {{true, DotOrder::kSequential, true},
            {false, DotOrder::kSixteenFused, true},
            {false, DotOrder::kEightFused, true},
            {false, DotOrder::kEightFusedTail, true},
            {false, DotOrder::kEightPaired, true}};
  }
  return {{true, DotOrder::kSequential},
          {false, DotOrder::kSequential},
          {false, DotOrder::kEightLanes},
          {false, DotOrder::kSixteenFused}};
}

std::string ModelKind::Name() const {
  return (integer ? "integer" : std::string("float") + RuleOf(dot_order).name) +
         (fused ? "_fused" : "");
}

const Variant& FindVariant(const std::string& name) {
  const auto* found = std::find_if(kVariants.begin(), kVariants.end(),
                                   [&](const Variant& variant) { return name == variant.name; });
  if (found == kVariants.end()) {
    throw Declined("the network's kernels have no variant named " + name);
  }
  return *found;
}

std::vector<std::string> AllVariants(ModelKind kind) {
  std::vector<std::string> names;
  for (const Variant& variant : kVariants) {
    if (kind.integer || !variant.resident) {
      names.emplace_back(variant.name);
    }
  }
  return names;
}

std::vector<std::string> VariantsFor(const DeviceInfo& device, ModelKind kind) {
  std::vector<std::string> names = AllVariants(kind);
  const auto unsuited = [&](const std::string& name) { return !Suits(FindVariant(name), device); };
  names.erase(std::remove_if(names.begin(), names.end(), unsuited), names.end());
  return names;
}

std::string ArithmeticOptions(size_t lanes, ModelKind kind) {
  std::string options = "-DLANES=" + std::to_string(lanes) +
                        " -DDOT_LANES=" + std::to_string(DotLanes(kind.dot_order));
  const DotRule& rule = RuleOf(kind.dot_order);
  options += rule.fused ? " -DFUSED_LANES" : "";
  options += rule.fused_tail ? " -DFUSED_TAIL" : "";
  options += rule.fold == DotRule::kNeighbours ? " -DPAIRED_LANES" : "";
  options += kind.fused ? " -DFUSED_CELLS" : "";
  return options + (kind.integer ? " -DINTEGER" : "");
}

ProgramSource NetworkProgramSource(const DeviceInfo& device, const std::string& variant,
                                   ModelKind kind) {
  const Variant& traits = FindVariant(variant);
  std::string options = ArithmeticOptions(traits.lanes, kind);
  if (kind.integer && traits.resident) {
    // Without PTX, the rest of the variant can be tested on any device.
    options += device.dp4a ? " -DRESIDENT -DPTX" : " -DRESIDENT";
  }
  return ProgramSource::Assemble(
      device, variant + " " + kind.Name() + " network",
      {kernels::kNetwork, kernels::kProducts, kernels::kConvolution, kernels::kLstm,
       kernels::kResidentLstm, kernels::kExp, kernels::kSoftmax},
      options);
}

}  // namespace tessocl
