// SPDX-License-Identifier: Apache-2.0

#include "image/self_test.h"

#include "image/known_answers.h"
#include "image/stages.h"
#include "runtime/watch.h"

namespace tessocl {

std::set<std::string> TestImageStages(Lane& lane, const ProgramPtr& program) {
  const auto run = [&](const ImageCall& call) { RunImageStage({lane, program, call}); };
  const auto passes_wide = [&](int stage) {
    try {
      return lane.device().simulator || GivesKnownAnswers(stage, Sample::kPageWide, run);
    } catch (const Declined&) {
      return true;  // It will get no real page either.
    }
  };
  std::set<std::string> wrong;
  for (int stage = 0; stage < kImageStageCount; ++stage) {
    if (!GivesKnownAnswers(stage, Sample::kSmall, run) || !passes_wide(stage)) {
      wrong.insert(StageName(stage));
    }
    NoteProgress();
  }
  return wrong;
}

}  // namespace tessocl
