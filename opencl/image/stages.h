// SPDX-License-Identifier: Apache-2.0
//
// The image stages on a device. Each has a .cl file, a .cpp file and a test suite of its name.

#ifndef TESSOCL_IMAGE_STAGES_H_
#define TESSOCL_IMAGE_STAGES_H_

#include "image/bands.h"

namespace tessocl {

ProgramSource ImageProgramSource(const DeviceInfo& device);

// Runs the stage of a call that CheckJob has passed.
void RunImageStage(const ImageWork& work);

void RunPack(const ImageWork& work);
void RunGrey(const ImageWork& work);
void RunThreshold(const ImageWork& work);
void RunLineMasks(const ImageWork& work);
void RunTiledOtsu(const ImageWork& work);
void RunSauvola(const ImageWork& work);

// Converts a band of the rectangle, leaves it in kGreySlot and copies it to result `index`.
Buffer MakeGrey(const ImageWork& work, const Buffer& colour, Band band, int index);

// Empty histograms, one after another.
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

// Makes a band of result 0: black where a pixel is under its tile's level. `grey` starts at image
// row `grey_top`.
void ApplyLevels(const ImageWork& work, const Buffer& grey, size_t grey_top, const LevelMap& map,
                 Band band);

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_STAGES_H_
