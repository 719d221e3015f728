// SPDX-License-Identifier: Apache-2.0
//
// Cuts a text line out of a page on the CPU, and finds its levels: the network's input for each of
// the 256 greys. oclkernels/lines.cl does the same on a device.

#ifndef TESSOCL_LINES_ON_HOST_H_
#define TESSOCL_LINES_ON_HOST_H_

#include <array>
#include <vector>

#include "lines/cut.h"

namespace tessocl::lines {

struct Line {
  // All are 0 if the line has so little contrast that it is left to the caller. Else the first is
  // not.
  std::array<float, 256> levels{};
  std::vector<uint32_t> pixels;
};

Line CutOnHost(const Page& page, const Cut& cut, bool integer);

}  // namespace tessocl::lines

#endif  // TESSOCL_LINES_ON_HOST_H_
