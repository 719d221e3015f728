// SPDX-License-Identifier: Apache-2.0
//
// Reads a call to the stage "network" whose lines Tesseract has already cut out and scaled. For a
// call with boxes of a page, see lines/arrays.h. The call needs a model, and has four inputs and
// two results:
//
//   "widths"   ints, one for each line
//   "pixels"   for each line, words: 8 bits a pixel, at the network's height
//   "levels"   for each line, 256 floats: the network's input for each grey
//   "noise"    for each line, 6 * (width + height) - 4 floats, or none to take the network's
//
//   "outputs"  for each line, floats: `width / pool x` rows, each with the softmax's outputs
//   "done"     an int for each line. The caller computes those that have 0.

#ifndef TESSOCL_NETWORK_ARRAYS_H_
#define TESSOCL_NETWORK_ARRAYS_H_

#include <vector>

#include "network/model.h"
#include "runtime/call.h"

namespace tessocl {

// The call's lines. It asks the caller for their outputs' memory. Throws Declined for a malformed
// call. A time step has that many outputs, or with 0 as many as the model.
std::vector<NetworkLine> LinesOf(Call& call, size_t outputs_each = 0);

void DeliverDone(const std::vector<NetworkLine>& lines, Call& call);

}  // namespace tessocl

#endif  // TESSOCL_NETWORK_ARRAYS_H_
