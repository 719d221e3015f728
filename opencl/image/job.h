// SPDX-License-Identifier: Apache-2.0
//
// One piece of work for an image stage. ImageJob has the image's shape and the stage's parameters,
// and ImageCall adds the memory of the source and the results. CheckJob says whether the job is
// within the limits that the kernels rely on.

#ifndef TESSOCL_IMAGE_JOB_H_
#define TESSOCL_IMAGE_JOB_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "runtime/errors.h"
#include "tessocl/interface.h"

namespace tessocl {

struct ImageStage;

constexpr size_t kMostParameters = 8;
constexpr size_t kMostResults = 4;

struct ImageJob {
  // For parameters that the stage's limits have passed.
  int Integer(size_t index) const { return static_cast<int>(parameters[index]); }
  float Fraction(size_t index) const { return static_cast<float>(parameters[index]); }

  int32_t width = 0;
  int32_t height = 0;
  int32_t depth = 0;
  int32_t stride = 0;
  int32_t left = 0;
  int32_t top = 0;
  int32_t rect_width = 0;
  int32_t rect_height = 0;
  std::array<double, kMostParameters> parameters{};
  const ImageStage* stage = nullptr;
};

struct ImageCall {
  ImageJob job;
  const void* source = nullptr;
  // Null for those that the host does not read.
  std::array<void*, kMostResults> results{};
  // The page's identity, or 0, and the numbers as in TessOclInput and TessOclResult.
  uint64_t page = 0;
  uint32_t source_number = 0;
  std::array<uint32_t, kMostResults> keep_as{};
};

// 0 for a result that the job does not have.
using ResultBytes = std::array<size_t, kMostResults>;

struct ImageSizes {
  size_t source = 0;
  ResultBytes results{};
};

// The sizes of the job's memory. Throws Declined for a job that is malformed or beyond a limit.
ImageSizes CheckJob(const ImageJob& job);

// For a stage's limits. These throw Declined.
void RequireDepth(bool condition);
// Of an image as large as the rectangle.
size_t ImageBytes(const ImageJob& job, int depth);

// Neither raises a floating-point exception on a NaN.
bool Within(double value, double low, double high);
bool WholeWithin(double value, int low, int high);

constexpr size_t RowWords(size_t width, size_t depth) {
  return (width * depth + 31) / 32;
}

constexpr size_t RowBytes(size_t width, size_t depth) {
  return 4 * RowWords(width, depth);
}

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_JOB_H_
