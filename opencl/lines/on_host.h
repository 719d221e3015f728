// SPDX-License-Identifier: Apache-2.0
//
// The native form of oclkernels/lines.cl.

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
