// SPDX-License-Identifier: Apache-2.0
//
// Helpers for the files that define the image stages: steps on the device that several stages
// share, and the passing of images to and from Leptonica for their reference code on the CPU.

#ifndef TESSOCL_IMAGE_SHARED_STEPS_H_
#define TESSOCL_IMAGE_SHARED_STEPS_H_

#include <cstring>

#include "image/bands.h"
#include "image/descriptor.h"
#include "image/pix.h"
#include "oclkernels/embedded.h"

namespace tessocl {

// Beyond this, a threshold may overflow an int.
constexpr double kMaxFactor = 1e6;

// In threshold.cpp. Empty histograms, one after another.
Buffer NewHistograms(const ImageWork& work, Slot slot, size_t count);

// Where a band's levels are, for ApplyLevels.
struct LevelMap {
  Buffer levels;
  size_t first_row;  // The image row at which the map starts.
  size_t tiles_x;
  size_t tiles_y;
  size_t tile_width;
  size_t tile_height;
};

// In tiled_otsu.cpp. Makes a band of result 0: black where a pixel is under its tile's level.
// `grey` starts at image row `grey_top`.
void ApplyLevels(const ImageWork& work, const Buffer& grey, size_t grey_top, const LevelMap& map,
                 Band band);

constexpr int TileCount(int side, int tile) {
  return side < tile ? 1 : side / tile;
}

// The call's source as a Pix, without a copy.
class SourcePix {
 public:
  explicit SourcePix(const ImageCall& call)
      : pix_(Own(pixCreateHeader(call.job.width, call.job.height, call.job.depth))) {
    pixSetData(pix_.get(), static_cast<uint32_t*>(const_cast<void*>(call.source)));
  }
  ~SourcePix() { pixSetData(pix_.get(), nullptr); }
  SourcePix(const SourcePix&) = delete;
  SourcePix& operator=(const SourcePix&) = delete;

  Pix* get() const { return pix_.get(); }

 private:
  PixPtr pix_;
};

inline void Deliver(const PixPtr& pix, void* result) {
  if (const Bytes bytes = BytesOf(pix); result != nullptr) {
    std::memcpy(result, bytes.data, bytes.size);
  }
}

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_SHARED_STEPS_H_
