// SPDX-License-Identifier: Apache-2.0
//
// What the patches call to have the module find a page's pictures, their connected components, and
// the blobs that are noise. Each of these returns null if it leaves the work to Tesseract's own
// code.

#ifndef TESSOCL_GLUE_MODEL_PICTURES_HOOK_H_
#define TESSOCL_GLUE_MODEL_PICTURES_HOOK_H_

#include <cstdint>

#include "base/pix_ptr.h"
#include "blobgrid.h"

namespace tessocl::glue {

// The result of ImageFind::FindImages.
PixPtr FindPictures(Pix* page);

// Those of pixConnComp, for pixels that touch at a corner too.
Boxa* FindComponents(Pix* mask, Pixa** images);

// Returns CCNonTextDetect's density, and moves the block's blobs that are no text to that list.
tesseract::IntGrid* FindNoise(const tesseract::GridBase& grid, Pix* pictures,
                              tesseract::TO_BLOCK* block, tesseract::BLOBNBOX_LIST* no_text);

// A hash by which the result is compared with Leptonica's; see register/shortcut.h.
uint64_t DigestOfComponents(Boxa* boxes, Pixa* images);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODEL_PICTURES_HOOK_H_
