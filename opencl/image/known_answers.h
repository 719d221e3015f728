// SPDX-License-Identifier: Apache-2.0
//
// Two seeded jobs for each stage, and a digest of their results as Leptonica 1.82 and Tesseract
// give them on x86-64. The kernels compute that, so it is the measure both of a device and of the
// Leptonica that is running.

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

// By the stage's native form, or else by its twin. Throws as FollowLeptonica does.
inline void RunOnHost(ImageCall call) {
  const ImageStage& stage = *call.job.stage;
  call.job = stage.native != nullptr ? FollowLeptonica(call.job) : call.job;
  (stage.native != nullptr ? stage.native : stage.twin)(call);
}

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_KNOWN_ANSWERS_H_
