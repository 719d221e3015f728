// SPDX-License-Identifier: Apache-2.0
//
// Faster forms of two measurements that Tesseract takes of blobs' outlines when it makes rows and
// words: how far a blob reaches within a band, and how much ink each column of a row has. An
// outline's steps are packed four to a byte, and are taken a byte at a time.

#ifndef TESSOCL_GLUE_LAYOUT_OUTLINE_LIMITS_H_
#define TESSOCL_GLUE_LAYOUT_OUTLINE_LIMITS_H_

#include "blobbox.h"

namespace tessocl::glue {

enum class Axis { kX, kY };

// Widens the range to the places on that axis of the blob's points whose other coordinate lies from
// `from` to `to`. Holes do not count.
void WidenToPoints(tesseract::C_BLOB* blob, Axis axis, float from, float to, float* least,
                   float* most);

// Adds the height of the ink in each column to the row's projection, which has its range. Returns
// false if it leaves that to Tesseract.
bool ProjectRow(tesseract::TO_ROW* row);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LAYOUT_OUTLINE_LIMITS_H_
