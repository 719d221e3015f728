// SPDX-License-Identifier: Apache-2.0

#include "image/job.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "runtime/errors.h"

namespace tessocl {
namespace {

// Leptonica's own limit on an image.
constexpr uint64_t kMaxImageBytes = (uint64_t{1} << 31) - 1;
// Beyond this half width, Leptonica's own sums overflow and its window area is rounded.
constexpr int kMaxSauvolaReach = 2047;
// Beyond this, a threshold may overflow an int.
constexpr float kMaxFactor = 1e6F;

void Require(bool condition, const char* otherwise) {
  if (!condition) {
    throw Declined(otherwise);
  }
}

bool Within(int value, int low, int high) {
  return value >= low && value <= high;
}

size_t CheckedBytes(uint64_t bytes) {
  Require(bytes <= kMaxImageBytes, "the image is 2 GB or larger");
  return static_cast<size_t>(bytes);
}

size_t ImageBytes(int width, int height, int depth) {
  return CheckedBytes(uint64_t{RowBytes(width, depth)} * height);
}

size_t CheckSource(const TessOclImageJob& job) {
  Require(Within(job.width, 1, TESSOCL_MAX_SIDE) && Within(job.height, 1, TESSOCL_MAX_SIDE),
          "a side of the image is not from 1 to 32767 pixels");
  Require(Within(job.left, 0, job.width) && Within(job.rect_width, 1, job.width - job.left) &&
              Within(job.top, 0, job.height) && Within(job.rect_height, 1, job.height - job.top),
          "the rectangle is not inside the image");
  Require(job.stage == TESSOCL_GREY || job.stage == TESSOCL_THRESHOLD ||
              (job.rect_width == job.width && job.rect_height == job.height),
          "this stage takes no rectangle");
  Require(Within(job.depth, 1, 32), "the depth is not from 1 to 32");
  if (job.stage == TESSOCL_PACK) {
    const int row = job.width * job.depth / 8;
    Require(job.stride >= row, "the rows overlap or run backwards");
    return CheckedBytes(static_cast<uint64_t>(job.stride) * (job.height - 1) + row);
  }
  Require(static_cast<size_t>(job.stride) == RowBytes(job.width, job.depth),
          "the rows have extra padding");
  return ImageBytes(job.width, job.height, job.depth);
}

}  // namespace

ImageSizes CheckJob(const TessOclImageJob& job) {
  const size_t source = CheckSource(job);
  const size_t binary = ImageBytes(job.rect_width, job.rect_height, 1);
  const size_t grey = ImageBytes(job.rect_width, job.rect_height, 8);
  const char* const wrong_depth = "this stage does not take that depth";
  // Unlike an ordered comparison, isfinite raises no floating-point exception on a NaN.
  const bool sane_factor = std::isfinite(job.factor) && std::abs(job.factor) <= kMaxFactor;
  switch (job.stage) {
    case TESSOCL_PACK:
      Require(job.depth == 24 || job.depth == 32, wrong_depth);
      return {source, {ImageBytes(job.width, job.height, 32)}, 1};
    case TESSOCL_GREY:
      Require(job.depth == 32, wrong_depth);
      return {source, {grey}, 1};
    case TESSOCL_THRESHOLD:
      Require(job.depth % 8 == 0, wrong_depth);
      return {source, {binary, job.depth == 32 ? grey : 0, sizeof(TessOclHistograms)}, 1};
    case TESSOCL_LINE_MASKS:
      Require(job.depth == 1, wrong_depth);
      Require(std::all_of(std::begin(job.sizes), std::end(job.sizes),
                          [](int size) { return Within(size, 1, TESSOCL_MAX_SIDE); }),
              "a brick is not from 1 to 32767 pixels");
      return {source, {binary, binary, binary}, 3};
    case TESSOCL_TILED_OTSU:
      Require(job.depth == 8, wrong_depth);
      Require(job.sizes[0] >= 16 && job.sizes[1] >= 0 && sane_factor,
              "the tile, the smoothing or the score fraction is out of range");
      return {source,
              {binary, ImageBytes(TileCount(job.width, job.sizes[0]),
                                  TileCount(job.height, job.sizes[0]), 8)},
              2};
    case TESSOCL_SAUVOLA:
      Require(job.depth == 8, wrong_depth);
      Require(Within(job.sizes[0], 2, kMaxSauvolaReach) &&
                  2 * job.sizes[0] + 3 <= std::min(job.width, job.height),
              "the window is under 5 or over 4095 pixels, or does not fit the image");
      Require(sane_factor && job.factor >= 0, "k is out of range");
      return {source, {binary, grey}, 2};
    default:
      throw Declined("this module does not know the stage");
  }
}

const char* StageName(int stage) {
  constexpr std::array<const char*, kImageStageCount> kNames = {
      "pack", "grey", "threshold", "line_masks", "tiled_otsu", "sauvola"};
  return Within(stage, 0, kImageStageCount - 1) ? kNames[stage] : "unknown";
}

}  // namespace tessocl
