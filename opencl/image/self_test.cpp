// SPDX-License-Identifier: Apache-2.0

#include "image/self_test.h"

#include "image/known_answers.h"
#include "image/stages.h"
#include "image/work.h"
#include "runtime/errors.h"
#include "runtime/watch.h"

namespace tessocl {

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

}  // namespace tessocl
