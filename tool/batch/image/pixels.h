// SPDX-License-Identifier: Apache-2.0
//
// Corrects a decoded page with Leptonica: turns it, lays it on white, or makes its pixels square.
// It also puts pages into temporary files for other programs to read.

#ifndef TESSOCL_TOOL_BATCH_IMAGE_PIXELS_H_
#define TESSOCL_TOOL_BATCH_IMAGE_PIXELS_H_

#include <memory>
#include <string>

#include "image/pix.h"
#include "tool/batch/document.h"

namespace tessocl::batch {

bool HasTransparency(Pix* image);
// On white paper, without a colour map.
PixPtr Flattened(PixPtr image);
// `orientation` is as in EXIF.
PixPtr Upright(PixPtr image, int orientation);
// Clockwise, by a multiple of 90 degrees.
PixPtr Turned(Pix* image, int degrees);
PixPtr Cut(Pix* image, const Rectangle& part);

bool ArePixelsSquare(double across, double down);
// At the finer of its two resolutions.
PixPtr WithSquarePixels(PixPtr image);

// One page of an image that has been decoded before. Throws BadFile.
PixPtr Load(const PageImage& image, size_t index);
PageImage Save(Pix* image, const Folder& temporary);

std::shared_ptr<const TemporaryFile> CopyOf(const std::string& path, const Folder& temporary);

// The same path, which no program takes for an option, for standard input or for an address.
std::string NoOption(std::string path);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_IMAGE_PIXELS_H_
