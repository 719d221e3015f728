// SPDX-License-Identifier: Apache-2.0
//
// For Tesseract's image finder. Each returns null if it leaves the work to that.

#ifndef TESSOCL_GLUE_MODEL_PICTURES_HOOK_H_
#define TESSOCL_GLUE_MODEL_PICTURES_HOOK_H_

#include <cstdint>

#include "base/pix_ptr.h"

namespace tessocl::glue {

// The result of ImageFind::FindImages.
PixPtr FindPictures(Pix* page);

// Those of pixConnComp, for pixels that touch at a corner too.
Boxa* FindComponents(Pix* mask, Pixa** images);

// For the register.
uint64_t DigestOfComponents(Boxa* boxes, Pixa* images);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODEL_PICTURES_HOOK_H_
