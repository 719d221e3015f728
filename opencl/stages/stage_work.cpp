// SPDX-License-Identifier: Apache-2.0

#include "stages/stage_work.h"

#include <utility>

namespace tessocl {

StageWork::StageWork(Lane& own_lane, ProgramPtr program, Call& own_call, KeptImages* kept)
    : lane(own_lane),
      call(own_call),
      program_(std::move(program)),
      kept_(call.owner != 0 ? kept : nullptr) {}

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
  lane.Upload(buffer, {{input.data, input.bytes}});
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
    downloads_.push_back({buffer, {room, bytes}});
  }
}

void StageWork::Finish() {
  std::vector<MutableBytes> rooms;
  rooms.reserve(downloads_.size());
  for (const Download& download : downloads_) {
    rooms.push_back(download.room);
  }
  if (downloads_.size() == 1) {
    lane.Download(downloads_[0].buffer, 0, rooms);
  } else if (!downloads_.empty()) {
    // Each download waits for the device, and a copy there does not.
    const Buffer joined = lane.Temporary(TotalSize(rooms));
    size_t offset = 0;
    for (const Download& download : downloads_) {
      lane.Copy(download.buffer, 0, joined, offset, download.room.size);
      offset += download.room.size;
    }
    lane.Download(joined, 0, rooms);
  }
  lane.Verify();
  for (Kept& array : new_) {
    kept_->Keep(call.owner, array.number, array.bytes, std::move(array.memory));
  }
}

void RunArrayStage(const ArrayStage& stage, StageWork work) {
  stage.run(work);
  work.Finish();
}

std::list<std::vector<char>> DeviceResults(const ArrayStage& stage, uint32_t seed,
                                           SamplePurpose purpose, Lane& lane,
                                           const ProgramPtr& program) {
  StageSample sample(stage.name);
  stage.sample(sample, seed, purpose);
  RunArrayStage(stage, {lane, program, sample.call});
  return std::move(sample.results);
}

}  // namespace tessocl
