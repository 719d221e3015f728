// SPDX-License-Identifier: Apache-2.0

#include "image/known_answers.h"

#include <array>
#include <atomic>
#include <vector>

#include "image/samples.h"
#include "image/twins.h"
#include "runtime/errors.h"

namespace tessocl {
namespace {

using Run = std::function<void(const ImageCall&)>;

// By stage, then by Sample.
constexpr std::array<std::array<uint64_t, 2>, kImageStageCount> kAnswers = {{
    {0x0c168194d4ff0bb8, 0x04ff163fe71fff64},
    {0x8cde23268ee41569, 0x2648e2cb978b0df5},
    {0x8dd496da3af2ba19, 0xd45b393881e9c4bf},
    {0xcc8f8c5488f77fd7, 0x169d868453b5c47f},
    {0xf7a8107c147e3828, 0x81992ede763cdcb8},
    {0x91bdeb8da2785451, 0xc0b7b3f7076835a8},
}};
// The small tiled Otsu's with RoundedAsSince184 fractions.
constexpr uint64_t kAnswerSince184 = 0x2850d0688778cb9b;

// With each of these, a last bit of the scores decides a tile of the small sample.
constexpr std::array<float, 6> kCloseFractions = {0x1.61e3e2p-4F, 0x1.8c5516p-4F, 0x1.97142ap-4F,
                                                  0x1.a304dep-4F, 0x1.ae4224p-4F, 0x1.2142dcp-3F};

// Since 1.84, numaSplitDistribution takes 1 - fraction as a float. Before, it was a double.
float RoundedAsSince184(float fraction) {
  return 1 - (1 - fraction);
}

std::vector<TessOclImageJob> JobsOf(int stage, Sample sample) {
  if (sample == Sample::kPageWide) {
    return {TypicalJob(stage, 2550, 210)};
  }
  std::vector<TessOclImageJob> jobs = {
      TypicalJob(stage, 131, 70, stage == TESSOCL_LINE_MASKS ? 130 : 50)};
  if (stage == TESSOCL_TILED_OTSU) {
    jobs.resize(kCloseFractions.size(), jobs[0]);
    for (size_t i = 0; i < jobs.size(); ++i) {
      jobs[i].factor = kCloseFractions[i];
    }
  }
  return jobs;
}

uint64_t Digest(int stage, Sample sample, const Run& run) {
  const std::vector<TessOclImageJob> jobs = JobsOf(stage, sample);
  const std::vector<uint32_t> source = SampleSource(jobs[0], stage);
  // Not Hash, whose result would follow the host's byte order.
  uint64_t digest = 0;
  for (const TessOclImageJob& job : jobs) {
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

enum class Habit { kUnknown, kAsKernels, kSince184, kOther };

Habit FindHabit(int stage) {
  const uint64_t digest = Digest(stage, Sample::kSmall, RunOnHost);
  return digest == kAnswers.at(stage)[0] ? Habit::kAsKernels
         : digest == kAnswerSince184     ? Habit::kSince184
                                         : Habit::kOther;
}

}  // namespace

bool GivesKnownAnswers(int stage, Sample sample, const Run& run) {
  return Digest(stage, sample, run) == kAnswers.at(stage)[static_cast<size_t>(sample)];
}

TessOclImageJob FollowLeptonica(TessOclImageJob job) {
  static std::array<std::atomic<Habit>, kImageStageCount> habits{};
  std::atomic<Habit>& habit = habits.at(job.stage);
  if (habit == Habit::kUnknown) {
    habit = FindHabit(job.stage);
  }
  if (habit == Habit::kOther) {
    throw Declined("the installed Leptonica computes it in another way");
  }
  if (habit == Habit::kSince184) {
    job.factor = RoundedAsSince184(job.factor);
  }
  return job;
}

}  // namespace tessocl
