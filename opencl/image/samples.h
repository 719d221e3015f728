// SPDX-License-Identifier: Apache-2.0
//
// Makes up jobs and images from a seed, for the self-test, the profile and the tests.

#ifndef TESSOCL_IMAGE_SAMPLES_H_
#define TESSOCL_IMAGE_SAMPLES_H_

#include <cstdint>
#include <vector>

#include "image/descriptor.h"

namespace tessocl {

// A job on a whole image, with the parameters that Tesseract uses at `resolution`.
ImageJob TypicalJob(const ImageStage& stage, int width, int height, int resolution = 300);
// The same job for another depth.
ImageJob WithDepth(ImageJob job, int depth);

// Noisy paper with dark blots and rules. The padding is noise too. With `plain_noise`, an image of
// several bits is nothing else, so that any wrong threshold shows.
std::vector<uint32_t> SampleSource(const ImageJob& job, uint32_t seed, bool plain_noise = false);

// Memory for all of a job's results, filled with a pattern that shows what was not written.
struct ImageResults {
  explicit ImageResults(const ImageJob& job);

  ImageCall Call(const ImageJob& job, const void* source);

  std::array<std::vector<uint32_t>, kMostResults> words;
};

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_SAMPLES_H_
