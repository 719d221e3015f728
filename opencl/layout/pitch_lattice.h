// SPDX-License-Identifier: Apache-2.0
//
// The working arrays of the stage "pitch_cells", which cuts a row of fixed-pitch text into cells of
// one character each. They have an entry for each column of pixels. pitch_cells.cpp and the vector
// code of native/pitch.h both work on them.
//
// Each column gets the cheapest chain of cuts that ends there, which depends only on the columns
// about a pitch to its left. A chain's cost is a whole number, its fault, divided by its number of
// cuts. The fault is the sum of the squares of each cut's price and of each cell's departure from
// the pitch.

#ifndef TESSOCL_LAYOUT_PITCH_LATTICE_H_
#define TESSOCL_LAYOUT_PITCH_LATTICE_H_

#include <cstdint>

namespace tessocl {

struct PitchLattice {
  static constexpr int kFewestLanes = 4;
  static constexpr int kMostLanes = 8;
  static constexpr int kWordBits = 32;

  // A chain's tag has its number of cuts, above that its first column, and above that how many of
  // the cuts are forced through a character.
  static constexpr int kStartShift = 12;
  static constexpr int kForcedShift = 19;
  static constexpr int kCutsMask = (1 << kStartShift) - 1;
  static constexpr int kUnforcedMask = (1 << kForcedShift) - 1;
  static constexpr int kTooManyForced = 4000;
  static constexpr int kNoChain = kTooManyForced << kForcedShift;

  int pitch;
  int slack;  // By how much a cell may be wider or narrower.
  // A cell's price for each column whose mirror image is unlike it, with 16 bits after the point.
  int imbalance_factor;

  // Bit n is for the column n away.
  int32_t* ink_before;
  int32_t* ink_after;
  // Of a cut there, and what that adds to a tag.
  int32_t* prices;
  int32_t* tag_steps;
  // Of the chain that ends there, and of its last cell.
  int32_t* faults;
  int32_t* tags;
  int32_t* widths;
};

}  // namespace tessocl

#endif  // TESSOCL_LAYOUT_PITCH_LATTICE_H_
