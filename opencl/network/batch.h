// SPDX-License-Identifier: Apache-2.0
//
// Runs one batch of text lines through all the network's layers on a device. It lays the batch out
// in the scratch buffers of one Lane, and launches each layer's kernels.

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

// Computes a line's levels and pixels on the device.
class LineMaker {
 public:
  struct Order {
    const LineMaker* maker;  // It is of the same class as the one that is asked.
    size_t offset;           // In words.
  };

  virtual ~LineMaker() = default;
  // It may use kLargeSlot, for 16 bytes to each word of pixels.
  virtual void MakeAll(Lane& lane, std::vector<Order> orders, bool integer,
                       const Buffer& lines) const = 0;
};

// Only lines that agree in this can share a batch.
inline int FormOf(const NetworkLine& line) {
  return (line.maker != nullptr ? 2 : 0) + (line.ranks != nullptr ? 1 : 0);
}

// How many of the lines, from the first, have one form and fit the lane's memory together.
size_t LinesThatFit(const Lane& lane, const LoadedModel& loaded, const NetworkLine* lines,
                    size_t count);

// The model must take the lines, which have one form. The widest must come first. `trace` may be
// null.
void RunBatch(Lane& lane, const LoadedModel& loaded, const NetworkLine* lines, size_t count,
              LayerTrace* trace);

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_BATCH_H_
