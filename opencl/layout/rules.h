// SPDX-License-Identifier: Apache-2.0
//
// The image operations with which Tesseract's LineFinder tells true ruled lines from false ones and
// erases them, computed on the CPU. Their time depends on the lines and the ink that touches them,
// not on the whole page. oclkernels/rules.cl does the same on a device.

#ifndef TESSOCL_LAYOUT_RULES_H_
#define TESSOCL_LAYOUT_RULES_H_

#include <vector>

#include "layout/long_runs.h"

namespace tessocl::shapes {

// The planes are the lines of each axis, and then the other ink of each.
constexpr int kOtherInk = 2;
constexpr int kRulePlanes = 4;
// Once the vertical lines have been erased, their other ink makes way for the erased ink.
constexpr int kErased = kOtherInk + kVertical;

// Constants of Tesseract's linefind.cpp.
constexpr int kThick = 12;           // kMinThickLineWidth
constexpr int kResidue = 6;          // kMaxLineResidue
constexpr int kSegmentLength = 100;  // kCrackSpacing
constexpr int ThickLength(int resolution) {
  return resolution * 3 / 4;  // kThickLengthMultiple
}

// A connected part of a mask of lines, and twice its greatest distance from white.
struct Piece {
  Box box;
  int thickness;
};

std::vector<Piece> FindPieces(const SparseImage& lines);

SparseImage Crossings(const SparseImage& vertical, const SparseImage& horizontal);

// The ink that is surely no line along the axis: the other axis's candidates, and whatever else is
// connected with a run of 6 pixels across the axis. It is known around the pieces, and wherever
// ink that is not sure leads from there.
SparseImage FindOtherInk(const BinaryPage& page, const Planes& candidates, Axis axis,
                         const std::vector<Piece>& pieces);

// Clears the boxes of the pieces that are short and thick, or lie in much other ink and are not
// crossed twice.
void DropFalseLines(SparseImage& lines, const std::vector<Piece>& pieces,
                    const SparseImage& other_ink, const SparseImage& crossings, int resolution);

// Takes every hundredth row or column out of the lines, and returns their parts.
std::vector<TessOclSegment> CutIntoSegments(SparseImage& lines, Axis axis,
                                            const SparseImage& crossings);

// The lines, and the ink that hangs on them and is not other ink.
SparseImage WithResidue(const BinaryPage& page, const SparseImage& lines,
                        const SparseImage& other_ink);
// Adds the ink that is left near the crossings, with all that is connected with it.
void AddCrossingsResidue(const BinaryPage& page, const SparseImage& crossings, SparseImage& erased);

}  // namespace tessocl::shapes

#endif  // TESSOCL_LAYOUT_RULES_H_
