// SPDX-License-Identifier: Apache-2.0

#include "stages/array_stage.h"

#include "decoding/stage.h"
#include "lines/stage.h"

namespace tessocl {
namespace shapes {
extern const ArrayStage kLineMasksStage, kFindRulesStage, kEraseRulesStage, kPicturesStage,
    kComponentsStage, kOutlinesStage, kLeptonicaStage;
}  // namespace shapes
extern const ArrayStage kNoise;

extern const ArrayStage kNeighbours, kTabCandidates, kProjection, kRuleEdges, kRowProjection,
    kPitchCells, kPitchVotes;

std::vector<const ArrayStage*>& ArrayStages() {
  // Never destroyed: detached threads may outlive exit().
  static auto* const stages = new std::vector<const ArrayStage*>{
      // The ruled lines, pictures and outlines of a page.
      &shapes::kLineMasksStage,
      &shapes::kFindRulesStage,
      &shapes::kEraseRulesStage,
      &shapes::kPicturesStage,
      &shapes::kComponentsStage,
      &shapes::kOutlinesStage,
      &shapes::kLeptonicaStage,
      &kNoise,

      // Its blobs, tab stops and rows.
      &kNeighbours,
      &kTabCandidates,
      &kProjection,
      &kRuleEdges,
      &kRowProjection,
      &kPitchCells,
      &kPitchVotes,

      // Its text lines.
      &lines::kCutLines,

      // Its file.
      &decoding::kStage,
  };
  return *stages;
}

const ArrayStage* FindArrayStage(std::string_view name) {
  for (const ArrayStage* const stage : ArrayStages()) {
    if (name == stage->name) {
      return stage;
    }
  }
  return nullptr;
}

std::list<std::vector<char>> NativeResults(const ArrayStage& stage, uint32_t seed,
                                           SamplePurpose purpose) {
  StageSample sample(stage.name);
  stage.sample(sample, seed, purpose);
  stage.native(sample.call);
  return std::move(sample.results);
}

}  // namespace tessocl
