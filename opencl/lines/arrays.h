// SPDX-License-Identifier: Apache-2.0
//
// The arrays of the calls that take text lines from a page.
//
//   "shape"     ints: the page's width, height and depth, which is 1, 8 or 32
//   "page"      words: its pixels. They may have a number.
//   "boxes"     for each line, the ints of a Box
//
// The stage "cut_lines" makes the network's input of them:
//
//   "input"     ints: the network's height, and whether its model has integers
//
//   "widths"    an int for each line; 0 if the caller must make it
//   "lines"     words: each of the others' 256 levels and pixels, as network/arrays.h has them
//
// The stage "network" reads them, and tries a line in doubt once more, inverted:
//
//   "null"      an int: that code
//   "doubt"     a float: the mean confidence under which a line is in doubt
//
//   "ranks"     for each line, words: a TessOclRank for each time step
//   "done"      an int for each line: how often the network ran. The caller reads those with 0.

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
