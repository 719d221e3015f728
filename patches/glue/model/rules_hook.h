// SPDX-License-Identifier: Apache-2.0
//
// What the patched LineFinder::FindAndRemoveLines calls to find a page's ruled lines and erase
// them. The module does the work on the images, and Tesseract's own functions still decide which
// segments make a line.

#ifndef TESSOCL_GLUE_MODEL_RULES_HOOK_H_
#define TESSOCL_GLUE_MODEL_RULES_HOOK_H_

#include "blobbox.h"
#include "tabvector.h"

struct Boxa;

namespace tessocl::glue {

// The line finder's own functions, which decide what segments make a line.
struct LineDecisions {
  void (*boxes_to_blobs)(int width, int height, Boxa** boxes, tesseract::C_BLOB_LIST* blobs);
  void (*find_vectors)(const tesseract::ICOORD& low, const tesseract::ICOORD& high,
                       tesseract::BLOBNBOX_LIST* segments, int* vertical_x, int* vertical_y,
                       tesseract::TabVector_LIST* vectors);
};

// Returns false, with all as it was, if it leaves the page to Tesseract's code.
bool RemoveRules(const LineDecisions& decisions, Pix* page, int resolution, int* vertical_x,
                 int* vertical_y, tesseract::TabVector_LIST* vertical,
                 tesseract::TabVector_LIST* horizontal);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODEL_RULES_HOOK_H_
