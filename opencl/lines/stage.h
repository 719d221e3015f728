// SPDX-License-Identifier: Apache-2.0
//
// The stage "cut_lines", which makes the network's input from boxes of a page, and made-up pages
// for checking it. arrays.h lists its arrays. The stage "network" runs the same kernels when it is
// given boxes.

#ifndef TESSOCL_LINES_STAGE_H_
#define TESSOCL_LINES_STAGE_H_

#include <vector>

#include "lines/cut.h"
#include "network/model.h"
#include "stages/array_stage.h"

namespace tessocl::lines {

extern const ArrayStage kCutLines;

// Seeded pixels for a page of that shape, with blots and noise.
std::vector<uint32_t> SamplePixels(const Page& page, uint32_t seed);

// A colour page that never changes, and one of its many lines of two or three time steps.
Page ControlPage();
Cut ControlCut(const Model& model, uint32_t seed);

}  // namespace tessocl::lines

#endif  // TESSOCL_LINES_STAGE_H_
