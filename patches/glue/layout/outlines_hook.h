// SPDX-License-Identifier: Apache-2.0
//
// The outlines of a binary image, each followed once around.

#ifndef TESSOCL_GLUE_LAYOUT_OUTLINES_HOOK_H_
#define TESSOCL_GLUE_LAYOUT_OUTLINES_HOOK_H_

#include "coutln.h"
#include "pdblock.h"

struct Pix;

namespace tessocl::glue {

// Adds what block_edges would, in its order. Returns false if it leaves the block to that.
bool TraceOutlines(Pix* image, tesseract::PDBLK* block, tesseract::C_OUTLINE_IT* outlines);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_OUTLINES_HOOK_H_
