// SPDX-License-Identifier: Apache-2.0
//
// One batch of lines through all layers, in one lane.

#ifndef TESSOCL_NETWORK_BATCH_H_
#define TESSOCL_NETWORK_BATCH_H_

#include <cstddef>
#include <string>
#include <vector>

#include "network/twin.h"
#include "network/variants.h"
#include "network/weights.h"
#include "runtime/lane.h"

namespace tessocl {

struct NetworkKernels {
  ProgramPtr program;
  Variant variant;
};

// A model on the device, with the kernels that it was packed for.
struct LoadedModel {
  LoadedModel(Lane& lane, NetworkKernels for_kernels, ModelPtr source);

  NetworkKernels kernels;
  ModelPtr model;
  ModelLayout layout;
  Buffer buffer;
  size_t bytes;
};

// How many of the lines, from the first, fit the lane's memory together.
size_t LinesThatFit(const Lane& lane, const LoadedModel& loaded, const NetworkLine* lines,
                    size_t count);

// The model must take the lines, and the widest must come first. `trace` may be null.
void RunBatch(Lane& lane, const LoadedModel& loaded, const NetworkLine* lines, size_t count,
              LayerTrace* trace);

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_BATCH_H_
