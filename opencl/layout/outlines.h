// SPDX-License-Identifier: Apache-2.0
//
// The three parts of the stage "outlines", which finds a page's blobs: tracing each outline,
// finding out which lies inside which, and measuring the strokes' widths. These functions run on
// the CPU. The first and the last part also have kernels. Nesting visits each outline only a few
// times, so this code does it after the kernels too.

#ifndef TESSOCL_LAYOUT_OUTLINES_H_
#define TESSOCL_LAYOUT_OUTLINES_H_

#include <array>
#include <vector>

#include "layout/binary_page.h"

namespace tessocl::shapes {

// Tesseract drops other outlines: MINEDGELENGTH and C_OUTLINE::kMaxOutlineLength.
constexpr int kShortestOutline = 8;
constexpr int kLongestOutline = 16000;

constexpr size_t StepWords(int length) {
  return DivideUp(length, 16);
}

// An edge is the left side of a pixel that differs from its left neighbour. outlines.cl has this
// record too.
struct Traced {
  Box box;
  int32_t start_x;
  int32_t length;
  int32_t area;       // Negative for a hole.
  int32_t last_edge;  // It grows with the place of the outline's last edge in raster order.
  // For the nearest edge of another record to the left of the first edge: twice that record's
  // offset in words, plus 1 if black follows that edge. -1 if there is none.
  int32_t beside;
};
constexpr size_t kTracedWords = sizeof(Traced) / 4;

// The records in any order, each followed by its steps.
using Tracing = std::vector<uint32_t>;

Tracing Trace(const BinaryPage& page);

// Tesseract's edges_children_count_limit, edges_children_per_grandchild, edges_childarea and
// edges_boxarea.
struct NestingRules {
  int limit;
  int weight;
  double thin_below;
  double boxy_from;
};

// The arrays of tessocl/page_model.h, still without stroke widths.
struct Blobs {
  std::vector<TessOclOutline> outlines;
  std::vector<uint32_t> steps;
  std::vector<TessOclMeasures> blobs;
  std::vector<Box> boxes;
};

// Throws WrongResult for records that no page has, and Declined for a blob that Tesseract takes
// apart.
Blobs Nest(Tracing tracing, Extent page, const NestingRules& rules);

// A stroke's middle is a ridge of the distance from white, and gives one sample of its width.
constexpr int kWidestStroke = 510;

// One more than the greatest sample that a box can have.
constexpr int HistogramSize(const Box& box) {
  return std::min({box.right - box.left + 1, box.bottom - box.top + 1, kWidestStroke}) + 1;
}

// The median of the samples in one direction. stroke_widths.cl has this record too.
struct Ridges {
  int32_t total;
  int32_t median;
  int32_t at_median;
  int32_t up_to_median;  // With those at it.
};
// Across, and down.
using BlobRidges = std::array<Ridges, 2>;

BlobRidges FindRidges(const BinaryPage& page, const Box& box);
void SetStrokeWidths(const BlobRidges& ridges, const Box& box, TessOclMeasures& blob);

}  // namespace tessocl::shapes

#endif  // TESSOCL_LAYOUT_OUTLINES_H_
