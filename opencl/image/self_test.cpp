// SPDX-License-Identifier: Apache-2.0

#include "image/self_test.h"

#include "image/samples.h"
#include "image/stages.h"
#include "image/twins.h"
#include "runtime/watch.h"

namespace tessocl {

std::set<std::string> TestImageStages(Lane& lane, const ProgramPtr& program) {
  std::set<std::string> wrong;
  for (int stage = 0; stage < kImageStageCount; ++stage) {
    const TessOclImageJob job = TypicalJob(stage, 131, 70, stage == TESSOCL_LINE_MASKS ? 130 : 50);
    const std::vector<uint32_t> source = SampleSource(job, stage);
    ImageResults expected(job);
    ImageResults found(job);
    RunOnHost(expected.Call(job, source.data()));
    RunImageStage({lane, program, found.Call(job, source.data())});
    if (found.words != expected.words) {
      wrong.insert(StageName(stage));
    }
    NoteProgress();
  }
  return wrong;
}

}  // namespace tessocl
