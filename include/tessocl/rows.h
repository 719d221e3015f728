// SPDX-License-Identifier: Apache-2.0
//
// The records that the patched Tesseract and the module exchange for the stages that work on rows
// of text: the ink in each column of a row, and the search for a fixed pitch. They are passed in
// arrays of type TESSOCL_INTS.

#ifndef TESSOCL_ROWS_H_
#define TESSOCL_ROWS_H_

// NOLINTBEGIN(modernize-*): this header is C.
#include <stdint.h>

// The stage "row_projection" takes the "width" of a row, its "outlines" and their "steps". These
// are Tesseract's chain codes, four to a byte from the low end, and each outline's start a new
// byte. It gives the "piles": how much ink each column has. Each outline is closed. There are none
// if one comes too near the ends of the row.
typedef struct TessOclPath {
  int32_t start_x;
  int32_t length;
} TessOclPath;

// The stage "pitch_cells" takes a "search" and the "piles" of a row's projection. It gives the
// "cuts" between the cells, from left to right, and their "fit". Without cuts, the caller must
// search.
typedef struct TessOclPitchSearch {
  double joined_edge;
  double balance_factor;
  float pitch;
  float projection_scale;
  int16_t left;   // Of the first pile.
  int16_t range;  // By how much the pitch may change.
  // Whether the caller's compiler has fused the product in a variance, and that in the cost.
  int16_t fuses_variance;
  int16_t fuses_cost;
} TessOclPitchSearch;

typedef struct TessOclPitchFit {
  float pitch;
  float deviation;
  int16_t occupied_cells;
  int16_t cuts_through_ink;
} TessOclPitchFit;

// The stage "pitch_votes" takes the "rules" and the "voters", which are a page's rows in their
// order. Each doubtful one in turn follows the rows of its height. "fixed" has a byte for each,
// which is 1 if it is thereby found to have a fixed pitch.
typedef struct TessOclVoteRules {
  double similarity;
  int64_t veto;
} TessOclVoteRules;

typedef struct TessOclVoter {
  float heights[2];  // Of its small letters, and of its capitals.
  int32_t block;     // Those of one block follow each other.
  int16_t all_caps;
  int16_t opinion;  // From -2 for surely proportional to 2 for surely fixed.
} TessOclVoter;
// NOLINTEND(modernize-*)

#endif  // TESSOCL_ROWS_H_
