// SPDX-License-Identifier: Apache-2.0
//
// The stage "row_projection": the height of the ink in each column of a row.
//
// An outline has the ink on its left. So from one column to the next the height rises by the steps
// down between them, and falls by the steps up.

#include <algorithm>
#include <array>
#include <utility>

#include "layout/records.h"
#include "tessocl/rows.h"

namespace tessocl {
namespace {

constexpr int kSteps = 4;
// By chain code.
constexpr std::array<int, 4> kMoves = {-1, 0, 1, 0};
constexpr std::array<int, 4> kRises = {0, 1, 0, -1};

using Rises = std::array<int32_t, kSteps>;

// The steps of one byte. They start from no more than four adjacent places.
struct alignas(32) Stride {
  Rises rises;
  int first;  // The leftmost of those.
  int move;
};

constexpr auto kStrides = [] {
  std::array<Stride, 256> strides{};
  for (int codes = 0; codes < 256; ++codes) {
    Stride& stride = strides[codes];
    for (int step = 0; step < kSteps; ++step) {
      stride.first = std::min(stride.first, stride.move);
      stride.move += kMoves[codes >> 2 * step & 3];
    }
    for (int step = 0, x = -stride.first; step < kSteps; ++step) {
      stride.rises[x] += kRises[codes >> 2 * step & 3];
      x += kMoves[codes >> 2 * step & 3];
    }
  }
  return strides;
}();

// Each place has sums of its own for the strides that begin there, since additions to vectors that
// partly overlap would stall. Place kSteps is the row's left end.
bool AddRises(const TessOclPath& path, const uint8_t* steps, std::vector<Rises>& places) {
  Rises* const sums = places.data() + kSteps;
  const int64_t last = static_cast<int64_t>(places.size()) - 2 * int64_t{kSteps};
  int64_t x = path.start_x;
  for (int left = path.length; left > 0; left -= kSteps) {
    // Steps to the left fill up the last byte, and add nothing.
    const Stride stride = kStrides[*steps++ & ((1 << 2 * std::min(left, kSteps)) - 1)];
    const int64_t first = x + stride.first;
    if (first < 0 || first > last) {
      return false;
    }
    for (int i = 0; i < kSteps; ++i) {
      sums[first][i] += stride.rises[i];
    }
    x += stride.move;
  }
  return true;
}

void Native(Call& call) {
  const auto width = OnlyRecord<int32_t>(call, "width");
  Require(width > 0 && width <= 1 << 20, "the row's width is out of range");
  const Input& steps = call.Get("steps", TESSOCL_BYTES);
  std::vector<Rises> places(kSteps + width);
  size_t used = 0;
  bool inside = true;
  for (const TessOclPath& path : Records<TessOclPath>(call, "outlines")) {
    const size_t first = std::exchange(used, used + (int64_t{path.length} + kSteps - 1) / kSteps);
    Require(path.length >= 0 && used <= steps.bytes, "an outline lacks some of its steps");
    inside = inside && AddRises(path, static_cast<const uint8_t*>(steps.data) + first, places);
  }
  int32_t height = 0;
  auto* const piles = MakeRecords<int32_t>(call, "piles", TESSOCL_INTS, inside ? width : 0);
  for (int x = 0; inside && x < width; ++x) {
    const Rises* const here = &places[kSteps + x];
    piles[x] = height += here[0][0] + here[-1][1] + here[-2][2] + here[-3][3];
  }
}

void Sample(StageSample& sample, uint32_t seed, SamplePurpose /*purpose*/) {
  // Two squares of one pixel.
  const auto x = static_cast<int32_t>(seed % 8);
  sample.AddInput("width", TESSOCL_INTS, std::vector<int32_t>{12});
  sample.AddInput("outlines", TESSOCL_INTS, std::vector<TessOclPath>{{x, 4}, {9, 4}});
  sample.AddInput("steps", TESSOCL_BYTES, std::vector<uint8_t>(2, 0b00'11'10'01));
  sample.AddResult("piles", TESSOCL_INTS);
}

}  // namespace

extern const ArrayStage kRowProjection = {{"row_projection", false, nullptr, 2e-6}, Native, Sample};

}  // namespace tessocl
