// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "layout/outline_limits.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <vector>

#include "module/array_call.h"
#include "tessocl/rows.h"

namespace tessocl::glue {
namespace {

using tesseract::C_OUTLINE;
using tesseract::C_OUTLINE_IT;

// By chain code, for x and for y.
constexpr std::array<std::array<int, 4>, 2> kMoves = {{{-1, 0, 1, 0}, {0, -1, 0, 1}}};

// Four steps on one axis. The range is that of the points from which they start.
struct Stride {
  int8_t move;
  int8_t least;
  int8_t most;
};

struct alignas(8) Strides : std::array<Stride, 2> {};

constexpr auto kStrides = [] {
  std::array<Strides, 256> strides{};
  for (int codes = 0; codes < 256; ++codes) {
    for (int axis = 0; axis < 2; ++axis) {
      Stride& stride = strides[codes][axis];
      for (int step = 0; step < 4; ++step) {
        stride.least = std::min(stride.least, stride.move);
        stride.most = std::max(stride.most, stride.move);
        stride.move = static_cast<int8_t>(stride.move + kMoves[axis][codes >> 2 * step & 3]);
      }
    }
  }
  return strides;
}();

// They are packed like that, so this is one load.
inline int FourCodes(const C_OUTLINE& outline, int group) {
  const int first = (group & 0xfffffff) << 2;
  return outline.chain_code(first) | outline.chain_code(first | 1) << 2 |
         outline.chain_code(first | 2) << 4 | outline.chain_code(first | 3) << 6;
}

template <int kAxis>
void Widen(const C_OUTLINE& outline, int from, int to, int& least, int& most) {
  const int length = outline.pathlength();
  int place = kAxis == 0 ? outline.start_pos().x() : outline.start_pos().y();
  int other = kAxis == 0 ? outline.start_pos().y() : outline.start_pos().x();
  const auto take_singly = [&](int first, int end) {
    for (int step = first; step < end; ++step) {
      const bool within = other >= from && other <= to;
      least = std::min(least, within ? place : least);
      most = std::max(most, within ? place : most);
      place += kMoves[kAxis][outline.chain_code(step)];
      other += kMoves[1 - kAxis][outline.chain_code(step)];
    }
  };
  const tesseract::TBOX& box = outline.bounding_box();
  const int lowest = kAxis == 0 ? box.left() : box.bottom();
  const int highest = kAxis == 0 ? box.right() : box.top();
  for (int group = 0; group < length / 4; ++group) {
    if (least <= lowest && most >= highest) {
      return;
    }
    const Strides& strides = kStrides[FourCodes(outline, group)];
    const Stride along = strides[kAxis];
    const Stride across = strides[1 - kAxis];
    if (other + across.least >= from && other + across.most <= to) {
      least = std::min(least, place + along.least);
      most = std::max(most, place + along.most);
    } else if (other + across.most >= from && other + across.least <= to &&
               (place + along.least < least || place + along.most > most)) {
      take_singly(4 * group, 4 * group + 4);
      continue;
    }
    place += along.move;
    other += across.move;
  }
  take_singly(length / 4 * 4, length);
}

// Closed outlines as the stage "row_projection" takes them.
struct Paths {
  void Add(C_OUTLINE_IT outlines, int left) {
    for (outlines.mark_cycle_pt(); !outlines.cycled_list(); outlines.forward()) {
      C_OUTLINE& outline = *outlines.data();
      records.push_back({outline.start_pos().x() - left, outline.pathlength()});
      const int groups = (outline.pathlength() + 3) / 4;
      steps.resize(steps.size() + groups);
      std::generate(steps.end() - groups, steps.end(),
                    [&outline, group = 0]() mutable { return FourCodes(outline, group++); });
      Add(outline.child(), left);
    }
  }

  std::vector<TessOclPath> records;
  std::vector<uint8_t> steps;
};

}  // namespace

void WidenToPoints(tesseract::C_BLOB* blob, Axis axis, float from, float to, float* least,
                   float* most) {
  if (!(from <= to)) {
    return;
  }
  constexpr float kFar = 1 << 30;
  const int first = static_cast<int>(std::ceil(std::clamp(from, -kFar, kFar)));
  const int last = static_cast<int>(std::floor(std::clamp(to, -kFar, kFar)));
  int low = INT_MAX;
  int high = INT_MIN;
  C_OUTLINE_IT outline(blob->out_list());
  for (outline.mark_cycle_pt(); !outline.cycled_list(); outline.forward()) {
    // A turned outline's box can be larger than its steps, so it only shows where they are not.
    const tesseract::TBOX& box = outline.data()->bounding_box();
    if (axis == Axis::kX && box.top() >= first && box.bottom() <= last) {
      Widen<0>(*outline.data(), first, last, low, high);
    } else if (axis == Axis::kY) {
      Widen<1>(*outline.data(), first, last, low, high);
    }
  }
  if (low <= high) {
    *least = std::min(*least, static_cast<float>(low));
    *most = std::max(*most, static_cast<float>(high));
  }
}

bool ProjectRow(tesseract::TO_ROW* row) {
  Paths paths;
  tesseract::BLOBNBOX_IT blob(row->blob_list());
  for (blob.mark_cycle_pt(); !blob.cycled_list(); blob.forward()) {
    if (blob.data()->cblob() != nullptr) {
      paths.Add(blob.data()->cblob()->out_list(), row->projection_left);
    }
  }
  const std::array<int32_t, 1> width = {row->projection_right - row->projection_left};
  std::vector<int32_t> piles;
  if (!RunArrays(
          "row_projection",
          {ArrayIn("width", TESSOCL_INTS, width), ArrayIn("outlines", TESSOCL_INTS, paths.records),
           ArrayIn("steps", TESSOCL_BYTES, paths.steps)},
          {ArrayOut("piles", TESSOCL_INTS, piles)})) {
    return false;
  }
  for (size_t x = 0; x < piles.size(); ++x) {
    row->projection.add(row->projection_left + static_cast<int>(x), piles[x]);
  }
  return !piles.empty();
}

}  // namespace tessocl::glue
