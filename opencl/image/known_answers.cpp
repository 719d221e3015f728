// SPDX-License-Identifier: Apache-2.0

#include "image/known_answers.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <vector>

#include "image/samples.h"
#include "image/stages.h"
#include "image/work.h"
#include "runtime/watch.h"

namespace tessocl {

uint64_t DigestOf(const ImageStage& stage, SampleSize size,
                  const std::function<void(const ImageCall&)>& run) {
  std::vector<ImageJob> jobs = {size == kSmallSample ? TypicalJob(stage, 131, 70, 50)
                                                     : TypicalJob(stage, 2550, 210)};
  if (size == kSmallSample && stage.other_rounding != nullptr) {
    jobs = stage.other_rounding->close_cases(jobs[0]);
  }
  const std::vector<uint32_t> source = SampleSource(jobs[0], 4);
  // Not Hash, whose result would follow the host's byte order.
  uint64_t digest = 0;
  for (const ImageJob& job : jobs) {
    ImageResults results(job);
    run(results.Call(job, source.data()));
    for (const std::vector<uint32_t>& result : results.words) {
      for (const uint32_t word : result) {
        digest = (digest ^ digest >> 29) * 0x9e3779b97f4a7c15 + word;
      }
    }
  }
  return digest;
}

std::set<std::string> TestImageStages(Lane& lane, const ProgramPtr& program) {
  const auto passes = [&](const ImageStage& stage, SampleSize size) {
    const auto run = [&](const ImageCall& call) { RunImageStage(lane, program, call); };
    return DigestOf(stage, size, run) == stage.answers[size];
  };
  const auto passes_wide = [&](const ImageStage& stage) {
    try {
      return lane.device().simulator || passes(stage, kPageWideSample);
    } catch (const Declined&) {
      return true;  // It will get no real page either.
    }
  };
  std::set<std::string> wrong;
  for (const ImageStage* const stage : ImageStages()) {
    if (!passes(*stage, kSmallSample) || !passes_wide(*stage)) {
      wrong.insert(stage->name);
    }
    NoteProgress();
  }
  return wrong;
}

ImageJob FollowLeptonica(const ImageJob& job) {
  static std::array<std::atomic<uint64_t>, 64> digests{};
  const ImageStage& stage = *job.stage;
  std::atomic<uint64_t>& digest = digests.at(
      std::find(ImageStages().begin(), ImageStages().end(), &stage) - ImageStages().begin());
  if (digest == 0) {
    digest = DigestOf(stage, kSmallSample, RunTwin);
  }
  if (stage.other_rounding != nullptr && digest == stage.other_rounding->answer) {
    return stage.other_rounding->adapt(job);
  }
  Require(digest == stage.answers[kSmallSample],
          "the installed Leptonica computes it in another way");
  return job;
}

}  // namespace tessocl
