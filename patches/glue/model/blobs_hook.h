// SPDX-License-Identifier: Apache-2.0
//
// For Textord::find_components.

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

// For the register: every step of every outline, with the blobs' order and measures.
uint64_t DigestOfShapes(tesseract::TO_BLOCK_LIST* to_blocks);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODEL_BLOBS_HOOK_H_
