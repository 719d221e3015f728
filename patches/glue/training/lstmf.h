// SPDX-License-Identifier: Apache-2.0
//
// Reads lines of .lstmf files early, and scales them for the network. Nothing here prints,
// or changes what a cache holds, since Tesseract has messages about that.

#ifndef TESSOCL_GLUE_TRAINING_LSTMF_H_
#define TESSOCL_GLUE_TRAINING_LSTMF_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "base/pix_ptr.h"
#include "imagedata.h"
#include "rect.h"

namespace tessocl::glue {

using SamplePtr = std::unique_ptr<tesseract::ImageData>;

// A copy of the sample with that serial number, or null if the cache has not loaded it.
SamplePtr LoadedSample(const tesseract::DocumentCache& cache, int serial);

// Copies of `count` samples from `first` on, read from their files if need be. It stops before the
// first that can't be had.
std::vector<SamplePtr> ReadSamples(const tesseract::DocumentCache& cache, int first, int count);

// Null if Tesseract's own scaling would fail.
PixPtr ScaledImage(const tesseract::ImageData& sample, int height);

// A grey copy of the same height. The line's top and its bottom have moved by up to a 16th of that,
// and its width has changed by up to a tenth.
PixPtr Varied(Pix* image, uint32_t seed);

// Whether a network in training takes a scaled image.
bool IsLearnable(Pix* image, int step);

// Only lines without boxes are tried inverted.
float InvertThreshold(const tesseract::ImageData& sample);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_TRAINING_LSTMF_H_
