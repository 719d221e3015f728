// SPDX-License-Identifier: Apache-2.0

#include "stages/stage_work.h"

#include <utility>

namespace tessocl {

StageWork::StageWork(Lane& own_lane, ProgramPtr program, Call& own_call, KeptImages* kept)
    : lane(own_lane),
      call(own_call),
      program_(std::move(program)),
      kept_(call.owner != 0 ? kept : nullptr),
      downloads_(lane) {}

Buffer StageWork::Keep(uint32_t number, size_t bytes) {
  const KeptImages::MemoryPtr memory =
      kept_ != nullptr && number != 0 && bytes > 0 ? kept_->Take(lane, bytes) : nullptr;
  return memory ? new_.emplace_back(Kept{number, bytes, memory}).memory->buffer : nullptr;
}

Buffer StageWork::Source(std::string_view name, int32_t type, size_t bytes) {
  const std::vector<const Input*> found = call.Inputs(name, type);
  Require(found.size() == 1 && (bytes == Call::kAnyLength || found[0]->bytes == bytes),
          "an array of the call is missing, or has another length");
  const Input& input = *found[0];
  if (kept_ != nullptr && input.number != 0) {
    if (const auto memory = kept_->Find(call.owner, input.number, input.bytes)) {
      return in_use_.emplace_back(memory)->buffer;
    }
  }
  if (input.data == nullptr && input.bytes > 0) {
    throw SourceLost();
  }
  Buffer buffer = Keep(input.number, input.bytes);
  buffer = buffer ? buffer : lane.Temporary(input.bytes);
  if (type == TESSOCL_BYTES || type == TESSOCL_WORDS) {
    lane.UploadPixels(buffer, {input.data, input.bytes});
  } else {
    lane.Upload(buffer, {{input.data, input.bytes}});
  }
  return buffer;
}

bool StageWork::Wants(std::string_view name, int32_t type) const {
  const std::vector<Result*> found = call.Results(name, type);
  return !found.empty() && (found[0]->room || found[0]->keep_as != 0);
}

void StageWork::Deliver(std::string_view name, int32_t type, const Buffer& buffer, size_t bytes) {
  if (!Wants(name, type)) {
    return;
  }
  if (const Buffer copy = Keep(call.Results(name, type)[0]->keep_as, bytes)) {
    lane.Copy(buffer, 0, copy, 0, bytes);
  }
  if (void* const room = call.Make(name, type, bytes); room != nullptr && bytes > 0) {
    downloads_.Add(buffer, 0, {room, bytes});
  }
}

void StageWork::Finish() {
  lane.Verify();
  for (Kept& array : new_) {
    kept_->Keep(call.owner, array.number, array.bytes, std::move(array.memory));
  }
}

std::list<std::vector<char>> DeviceResults(const ArrayStage& stage, uint32_t seed,
                                           SamplePurpose purpose, Lane& lane,
                                           const ProgramPtr& program) {
  StageSample sample(stage.name);
  stage.sample(sample, seed, purpose);
  StageWork work(lane, program, sample.call);
  stage.run(work);
  work.Finish();
  return std::move(sample.results);
}

}  // namespace tessocl
