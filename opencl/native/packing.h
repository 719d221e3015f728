// SPDX-License-Identifier: Apache-2.0
//
// Rearranges a model's weights and tables into the layout that the vector routines read, which
// native/routines.h describes.

#ifndef TESSOCL_NATIVE_PACKING_H_
#define TESSOCL_NATIVE_PACKING_H_

#include <vector>

#include "native/routines.h"

namespace tessocl::native {

// The sum of an output that only fills up the softmax's last block.
constexpr float kFarBelow = -1e30F;

// The order in which Tesseract, by that rule, adds up so many products.
std::vector<Segment> PlanSum(const DotRule& rule, uint32_t inputs);

// Of an LSTM or of the softmax.
Matrix PackMatrix(const Model& model, const TessOclLayer& layer, const Routines& routines);
std::vector<Filters> PackFilters(const Model& model);
Activations PackActivations(const Model& model, const Routines& routines);

}  // namespace tessocl::native

#endif  // TESSOCL_NATIVE_PACKING_H_
