// SPDX-License-Identifier: Apache-2.0
//
// Seeded jobs for each stage, and a digest of their results as Leptonica 1.82 and Tesseract give
// them on x86-64. The kernels compute that, so it is the measure both of a device and of the
// Leptonica that is running.

#ifndef TESSOCL_IMAGE_KNOWN_ANSWERS_H_
#define TESSOCL_IMAGE_KNOWN_ANSWERS_H_

#include <cstdint>
#include <functional>

#include "image/job.h"

namespace tessocl {

enum class Sample { kSmall, kPageWide };

// Whether `run` gives the stage's known results.
bool GivesKnownAnswers(int stage, Sample sample, const std::function<void(const ImageCall&)>& run);

// The job for which the kernels give what the running Leptonica gives for this one. Throws Declined
// if there is none. It calls Leptonica, so it is for the caller's own thread.
TessOclImageJob FollowLeptonica(TessOclImageJob job);

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_KNOWN_ANSWERS_H_
