// SPDX-License-Identifier: Apache-2.0
//
// The records in which the module describes a thresholded page to the patched Tesseract: its ruled
// lines, pictures, outlines and blobs. opencl/layout/ computes them, and says which stage gives
// which; see also docs/layout.md. Rows count from the top, as Leptonica's do.

#ifndef TESSOCL_PAGE_MODEL_H_
#define TESSOCL_PAGE_MODEL_H_

// NOLINTBEGIN(modernize-*): this header is C.
#include <stdint.h>

// The pixels from `left` and `top` up to, but without, `right` and `bottom`.
typedef struct TessOclRect {
  int32_t left;
  int32_t top;
  int32_t right;
  int32_t bottom;
} TessOclRect;

// 32 pixels of an image that is mostly white.
typedef struct TessOclWord {
  uint16_t column;  // In words.
  uint16_t row;
  uint32_t bits;
} TessOclWord;

// A short piece of a ruled line, and at how many places lines of the other direction cross it.
typedef struct TessOclSegment {
  TessOclRect box;
  int32_t crossings;
} TessOclSegment;

// An outline runs between the pixels with black on its left, from the leftmost corner of its top.
// Its steps are Tesseract's chain codes, four to a byte from the low end. They follow those of the
// outline before, from a new word on.
typedef struct TessOclOutline {
  TessOclRect box;
  int32_t start_x;
  int32_t length;
  int32_t parent;  // An earlier outline, or -1 for the outermost of the next blob.
} TessOclOutline;

typedef struct TessOclMeasures {
  int32_t area;      // Without the holes. Negative if the blob is white on black.
  int32_t rejected;  // It holds too much to be a character, so what it holds are blobs too.
  float horizontal_stroke;
  float vertical_stroke;
} TessOclMeasures;
// NOLINTEND(modernize-*)

#endif  // TESSOCL_PAGE_MODEL_H_
