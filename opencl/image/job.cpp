// SPDX-License-Identifier: Apache-2.0

#include "image/job.h"

#include <algorithm>
#include <cmath>

#include "image/descriptor.h"
#include "runtime/errors.h"

namespace tessocl {
namespace {

size_t CheckedBytes(uint64_t bytes) {
  // Leptonica's own limit on an image.
  Require(bytes < uint64_t{1} << 31, "the image is 2 GB or larger");
  return static_cast<size_t>(bytes);
}

size_t CheckSource(const ImageJob& job) {
  Require(Within(job.width, 1, TESSOCL_MAX_SIDE) && Within(job.height, 1, TESSOCL_MAX_SIDE),
          "a side of the image is not from 1 to 32767 pixels");
  Require(Within(job.left, 0, job.width) && Within(job.rect_width, 1, job.width - job.left) &&
              Within(job.top, 0, job.height) && Within(job.rect_height, 1, job.height - job.top),
          "the rectangle is not inside the image");
  Require(job.stage->source == SourceKind::kRectangle ||
              (job.rect_width == job.width && job.rect_height == job.height),
          "this stage takes no rectangle");
  Require(Within(job.depth, 1, 32), "the depth is not from 1 to 32");
  if (job.stage->source == SourceKind::kRawBytes) {
    const int row = job.width * job.depth / 8;
    Require(job.stride >= row, "the rows overlap or run backwards");
    return CheckedBytes(static_cast<uint64_t>(job.stride) * (job.height - 1) + row);
  }
  Require(static_cast<size_t>(job.stride) == RowBytes(job.width, job.depth),
          "the rows have extra padding");
  return CheckedBytes(static_cast<uint64_t>(job.stride) * job.height);
}

}  // namespace

ImageSizes CheckJob(const ImageJob& job) {
  Require(job.stage != nullptr, "the stage is unknown here");
  Require(std::all_of(job.parameters.begin() + job.stage->parameter_count, job.parameters.end(),
                      [](double value) { return Within(value, 0, 0); }),
          "a parameter is unknown here");
  const size_t source = CheckSource(job);
  return {source, job.stage->limits(job)};
}

void RequireDepth(bool condition) {
  Require(condition, "this stage does not take that depth");
}

size_t ImageBytes(const ImageJob& job, int depth) {
  return CheckedBytes(uint64_t{RowBytes(job.rect_width, depth)} * job.rect_height);
}

bool Within(double value, double low, double high) {
  return std::isfinite(value) && value >= low && value <= high;
}

bool WholeWithin(double value, int low, int high) {
  return Within(value, low, high) && value == std::floor(value);
}

}  // namespace tessocl
