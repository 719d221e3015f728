// SPDX-License-Identifier: Apache-2.0
//
// The network in plain loops on the CPU. This is the reference that the kernels are checked
// against, so it is simple and not fast.

#ifndef TESSOCL_NETWORK_TWIN_H_
#define TESSOCL_NETWORK_TWIN_H_

#include <vector>

#include "network/model.h"

namespace tessocl {

// What the max-pool and each LSTM hand on, position by position. The max-pool's positions are
// columns from top to bottom. An integer model's values are whole numbers.
using LayerTrace = std::vector<std::vector<float>>;

// Fills the line's outputs.
LayerTrace RunLineOnHost(const Model& model, const NetworkLine& line);

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_TWIN_H_
