// SPDX-License-Identifier: Apache-2.0
//
// The stage "decoding", which turns a JPEG, PNG or TIFF file into Leptonica's image. It always runs
// on the CPU. A call to it has these arrays:
//
//   input   file     bytes
//           page     bytes  a uint64_t: the place of a TIFF's directory, or 0 for the first
//           guess    ints   1 if the caller wants the image even if the codec has a warning
//   result  shape    ints   width, height and depth. It is made before the pixels.
//           pixels   words  Unless the caller reads them, nothing is decoded.
//           facts    ints   samples a pixel, format, two resolutions, and whether the codec warns.
//                           It is made only if the whole image is there.
//           text     bytes  with a last 0; empty if the file has none
//           palette  bytes  red, green and blue
//           next     bytes  a uint64_t: the place of a TIFF's next directory, or 0
//           quiet    ints   Only without `facts`: 1 if the codec prints nothing under Leptonica.

#ifndef TESSOCL_DECODING_STAGE_H_
#define TESSOCL_DECODING_STAGE_H_

#include <optional>
#include <vector>

#include "decoding/picture.h"
#include "image/pix.h"
#include "stages/array_stage.h"

namespace tessocl::decoding {

extern const ArrayStage kStage;

// With the decoder for its format.
Picture Decode(std::string_view file, uint64_t page, const Room& room);

// Whether that is the image, in every bit and property.
bool IsSame(const Picture& picture, const std::vector<uint32_t>& pixels, Pix* image);

// A small image of noise with the picture's depth, samples and format, and with a palette if it has
// one, as Leptonica writes it. Empty if it cannot.
std::string SampleFile(const Picture& kind, uint32_t seed);

}  // namespace tessocl::decoding

#endif  // TESSOCL_DECODING_STAGE_H_
