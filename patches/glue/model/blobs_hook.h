// SPDX-License-Identifier: Apache-2.0
//
// What the patched Textord::find_components calls. The module traces the page's outlines and groups
// them into blobs, and this makes Tesseract's objects from the result.

#ifndef TESSOCL_GLUE_MODEL_BLOBS_HOOK_H_
#define TESSOCL_GLUE_MODEL_BLOBS_HOOK_H_

#include <cstdint>

#include "blobbox.h"
#include "ocrblock.h"
#include "params.h"

namespace tessocl::glue {

// Gives each block a TO_BLOCK with its blobs, as extract_edges and assign_blobs_to_blocks2 would.
// Returns false if it leaves all to those.
bool FindBlobs(Pix* page, tesseract::BLOCK_LIST* blocks, tesseract::TO_BLOCK_LIST* to_blocks,
               const tesseract::ParamsVectors& engine);

// A hash of every step of every outline, with the blobs' order and measures, by which the result is
// compared with that of Tesseract's own code; see register/shortcut.h.
uint64_t DigestOfShapes(tesseract::TO_BLOCK_LIST* to_blocks);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODEL_BLOBS_HOOK_H_
