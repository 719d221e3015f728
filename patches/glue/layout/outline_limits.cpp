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

#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

using tesseract::C_OUTLINE;
using tesseract::C_OUTLINE_IT;

// For the rounding of the places where a blob is chopped.
constexpr int kMargin = 8;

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
  for (int group = 0; group < length / 4; ++group) {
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

// A step to the left adds its height to the column that it crosses, and one to the right takes it
// away. Add returns false if a step lies outside the columns.
struct Heights {
  int left;
  std::vector<int> columns;

  bool Add(C_OUTLINE_IT outlines) {
    for (outlines.mark_cycle_pt(); !outlines.cycled_list(); outlines.forward()) {
      C_OUTLINE& outline = *outlines.data();
      const auto width = static_cast<unsigned>(columns.size());
      unsigned x = outline.start_pos().x() - left;
      int y = outline.start_pos().y();
      const int length = outline.pathlength();
      int* const heights = columns.data();
      for (int step = 0; step < length; ++step) {
        const int code = outline.chain_code(step);
        const unsigned column = x - (code == 0 ? 1 : 0);
        if (column >= width) {
          return false;
        }
        heights[column] -= kMoves[0][code] * y;
        x += kMoves[0][code];
        y += kMoves[1][code];
      }
      if (!Add(outline.child())) {
        return false;
      }
    }
    return true;
  }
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
    // A turned outline's box can be larger than its steps, so it is of no use here.
    if (axis == Axis::kX) {
      Widen<0>(*outline.data(), first, last, low, high);
    } else {
      Widen<1>(*outline.data(), first, last, low, high);
    }
  }
  if (low <= high) {
    *least = std::min(*least, static_cast<float>(low));
    *most = std::max(*most, static_cast<float>(high));
  }
}

ColumnLimits::ColumnLimits(tesseract::BLOBNBOX_IT first, tesseract::BLOBNBOX_IT last,
                           const tesseract::TBOX& box)
    : left_(box.left() - kMargin) {
  if (!TESSOCL_SHORTCUT("hooks/outline-limits").Take()) {
    return;
  }
  columns_.assign(box.width() + 2 * kMargin, {INT_MAX, INT_MIN});
  for (const tesseract::BLOBNBOX* blob = nullptr; blob != last.data(); first.forward()) {
    blob = first.data();
    C_OUTLINE_IT outline(blob->cblob()->out_list());
    for (outline.mark_cycle_pt(); !outline.cycled_list(); outline.forward()) {
      tesseract::ICOORD point = outline.data()->start_pos();
      for (int step = 0; step < outline.data()->pathlength();
           point += outline.data()->step(step++)) {
        if (const auto x = static_cast<size_t>(point.x() - left_); x < columns_.size()) {
          columns_[x] = {std::min<int>(columns_[x].first, point.y()),
                         std::max<int>(columns_[x].second, point.y())};
        }
      }
    }
  }
}

bool ColumnLimits::Widen(float from, float to, float* least, float* most) const {
  const double first = std::ceil(double{from}) - left_;
  const double last = std::floor(double{to}) - left_;
  if (columns_.empty() || !(first >= 0 && last < static_cast<double>(columns_.size()))) {
    return false;
  }
  for (auto x = static_cast<int>(first); x <= last; ++x) {
    if (const auto [low, high] = columns_[x]; low <= high) {
      *least = std::min(*least, static_cast<float>(low));
      *most = std::max(*most, static_cast<float>(high));
    }
  }
  return true;
}

bool ProjectRow(tesseract::TO_ROW* row) {
  if (row->projection_right <= row->projection_left) {
    return false;
  }
  Heights heights{row->projection_left,
                  std::vector<int>(row->projection_right - row->projection_left)};
  tesseract::BLOBNBOX_IT blob(row->blob_list());
  for (blob.mark_cycle_pt(); !blob.cycled_list(); blob.forward()) {
    if (blob.data()->cblob() != nullptr && !heights.Add(blob.data()->cblob()->out_list())) {
      return false;
    }
  }
  for (size_t x = 0; x < heights.columns.size(); ++x) {
    row->projection.add(heights.left + static_cast<int>(x), heights.columns[x]);
  }
  return true;
}

}  // namespace tessocl::glue
