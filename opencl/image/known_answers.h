// SPDX-License-Identifier: Apache-2.0
//
// Checks the image stages against stored answers. Each stage has two jobs made from fixed seeds,
// and a digest of the results that Leptonica 1.82 and Tesseract give for them on x86-64. The
// kernels are written to give those results. So the digests show both whether a device computes
// correctly, and whether the Leptonica in use still agrees with the kernels.

#ifndef TESSOCL_IMAGE_KNOWN_ANSWERS_H_
#define TESSOCL_IMAGE_KNOWN_ANSWERS_H_

#include <cstdint>
#include <functional>
#include <set>

#include "image/descriptor.h"
#include "runtime/lane.h"

namespace tessocl {

// The indices of ImageStage::answers.
enum SampleSize { kSmallSample, kPageWideSample };

uint64_t DigestOf(const ImageStage& stage, SampleSize size,
                  const std::function<void(const ImageCall&)>& run);

// The self-test: the stages that give other answers. Throws Declined if the lane is too small for
// it: that may be a setting of this run, so it must not become a cached verdict.
std::set<std::string> TestImageStages(Lane& lane, const ProgramPtr& program);

// The job for which the kernels give what the running Leptonica gives for this one. Throws Declined
// if there is none.
ImageJob FollowLeptonica(const ImageJob& job);

// Runs a call on the CPU: by ImageStage::native if the stage has that, or else by ImageStage::twin.
// Throws as FollowLeptonica does.
inline void RunOnHost(ImageCall call) {
  const ImageStage& stage = *call.job.stage;
  call.job = stage.native != nullptr ? FollowLeptonica(call.job) : call.job;
  (stage.native != nullptr ? stage.native : stage.twin)(call);
}

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_KNOWN_ANSWERS_H_
