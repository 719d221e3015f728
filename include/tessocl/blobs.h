// SPDX-License-Identifier: Apache-2.0
//
// The records that the patched Tesseract and the module exchange for the stages of layout analysis
// that work on a page's blobs. docs/layout.md describes those stages. The records are passed in
// arrays of type TESSOCL_INTS.
//
// The kernels compile this file too, so it has only the types that C and OpenCL C share.

#ifndef TESSOCL_BLOBS_H_
#define TESSOCL_BLOBS_H_

// NOLINTBEGIN(modernize-*,google-runtime-int): this header is C.

// In the page's pixels, with y upwards.
struct TessOclBox {
  short left;
  short bottom;
  short right;
  short top;
};

// Square cells, of which those at the edges also hold all that lies beyond.
struct TessOclGrid {
  int cell_size;
  int left;
  int bottom;
  int columns;
  int rows;
};

enum TessOclBlobFlag {
  TESSOCL_LEADER_ON_LEFT = 1,
  TESSOCL_LEADER_ON_RIGHT = 2,
  // In a blob, its own shape shows that its text runs that way. In a result, it may.
  TESSOCL_ACROSS = 4,
  TESSOCL_DOWN = 8,
  TESSOCL_IS_RULE = 16,
  TESSOCL_ALIKE = 32  // The first of four, for the neighbour on each side.
};

// The stage "neighbours" takes a "search" and the "blobs", for their flows in the order of a full
// search of the grid. It gives their "links".
enum TessOclNeighbourStep {
  TESSOCL_FOR_LEADERS = 1,  // Any overlap will do.
  TESSOCL_FIND_RULES = 2,   // A rule among text gets no neighbours.
  TESSOCL_CUT_LINKS = 4,    // Those across an obvious line of text.
  TESSOCL_FIND_FLOWS = 8
};

struct TessOclNeighbourSearch {
  struct TessOclGrid grid;
  int steps;
};

struct TessOclBlob {
  struct TessOclBox box;
  short left_rule;
  short right_rule;
  int flags;
  float strokes[3];  // Their width across, down, and by area.
};

struct TessOclLinks {
  int to[4];  // Left, below, right and above. The number of blobs stands for none.
  int flags;
};

// The stage "tab_candidates" takes a "search" and the "blobs" in the same order, which are in their
// lowest row of cells alone. It gives a byte for each as "sides".
struct TessOclTabSearch {
  struct TessOclGrid grid;
  int alignment;  // How far aligned edges may be apart.
  int ragged_gutter;
};

struct TessOclTabBlob {
  struct TessOclBox box;
  short left_rule;
  short right_rule;
  int flags;
  int gutter;
};

// For the left side. The right side's is four times as much.
enum TessOclTabSide { TESSOCL_NO_TAB, TESSOCL_RAGGED_TAB, TESSOCL_ALIGNED_TAB };

// The stage "rule_edges" takes a "page", its vertical "lines" in the order of their keys, and
// "boxes". It gives their "edges".
struct TessOclRuledPage {
  struct TessOclBox box;
  short vertical_x;
  short vertical_y;
};

struct TessOclLine {
  short start_x;  // Its lower end.
  short start_y;
  short end_x;
  short end_y;
  int key;
};

// Where the nearest line is beyond each side, and beyond the middle.
struct TessOclEdges {
  int left;
  int right;
  int left_crossing;
  int right_crossing;
};

// The stage "noise" takes a "search", the blobs' "boxes" with the large ones last, a byte for each
// of the others as "kinds", and the "pixels" of the pictures' mask. It gives each cell's "density",
// and a byte for each blob, which is 1 if it is "no_text".
struct TessOclNoiseSearch {
  struct TessOclGrid grid;
  int width;
  int height;
  int first_large;
};

// The last two are of medium size.
enum TessOclNoiseKind { TESSOCL_SPECK, TESSOCL_DOUBTFUL, TESSOCL_LETTER };

// The stage "projection" takes a "frame", the "covers" to pile up, and "boxes". It gives the
// smoothed "image", with 8 bits a pixel in Leptonica's words, and the boxes' "gradients".
struct TessOclProjection {
  int width;
  int height;
  int scale;
  int page_top;
};

// How much the image rises inwards.
struct TessOclGradients {
  short top;
  short bottom;
};

// NOLINTEND(modernize-*,google-runtime-int)

#endif  // TESSOCL_BLOBS_H_
