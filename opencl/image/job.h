// SPDX-License-Identifier: Apache-2.0
//
// An image job with its memory, and the limits within which a device takes one.

#ifndef TESSOCL_IMAGE_JOB_H_
#define TESSOCL_IMAGE_JOB_H_

#include <array>
#include <cstddef>

#include "table.h"

namespace tessocl {

constexpr int kImageStageCount = TESSOCL_SAUVOLA + 1;

struct ImageCall {
  TessOclImageJob job{};
  const void* source = nullptr;
  std::array<void*, TESSOCL_IMAGE_RESULTS> results{};
};

struct ImageSizes {
  size_t source = 0;
  std::array<size_t, TESSOCL_IMAGE_RESULTS> results{};
  size_t required_results = 0;  // The later ones may be null.
};

// The sizes of the job's memory. Throws Declined for a job that is malformed or beyond a limit.
ImageSizes CheckJob(const TessOclImageJob& job);

// As in the report.
const char* StageName(int stage);

constexpr size_t RowWords(size_t width, size_t depth) {
  return (width * depth + 31) / 32;
}

constexpr size_t RowBytes(size_t width, size_t depth) {
  return 4 * RowWords(width, depth);
}

// How many tiles TESSOCL_TILED_OTSU has along a side.
constexpr int TileCount(int side, int tile) {
  return side < tile ? 1 : side / tile;
}

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_JOB_H_
