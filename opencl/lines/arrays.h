// SPDX-License-Identifier: Apache-2.0
//
// The arrays of the two calls in which Tesseract sends a page and the boxes of its text lines, and
// the module cuts the lines out. Both have these inputs:
//
//   "shape"     ints: the page's width, height and depth, which is 1, 8 or 32
//   "page"      words: its pixels. They may have a number, under which the device keeps them.
//   "boxes"     for each line, the ints of a Box
//
// The stage "cut_lines" makes the network's input from them. It has one more input and two results:
//
//   "input"     ints: the network's height, and whether its model has integers
//
//   "widths"    an int for each line; 0 if the caller must cut that line itself
//   "lines"     words: each other line's 256 levels and its pixels, as network/arrays.h has them
//
// The stage "network" also reads the lines, and tries a doubtful one once more, inverted. It has
// two more inputs and two results:
//
//   "null"      an int: the code that stands for no letter
//   "doubt"     a float: the mean confidence under which a line is doubtful
//
//   "ranks"     for each line, words: a TessOclRank for each time step
//   "done"      an int for each line: how often the network ran; 0 if the caller must read it

#ifndef TESSOCL_LINES_ARRAYS_H_
#define TESSOCL_LINES_ARRAYS_H_

#include <vector>

#include "lines/cut.h"
#include "runtime/call.h"

namespace tessocl::lines {

inline bool HasBoxes(const Call& call) {
  return !call.Inputs("boxes", TESSOCL_INTS).empty();
}

// Both throw Declined for a malformed call. The page's pixels are null if the call lacks them.
Page PageOf(const Call& call);
std::vector<Cut> CutsOf(const Call& call, int height);

}  // namespace tessocl::lines

#endif  // TESSOCL_LINES_ARRAYS_H_
