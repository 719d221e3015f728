// SPDX-License-Identifier: Apache-2.0

#include "image/work.h"

#include <utility>

#include "image/descriptor.h"
#include "runtime/errors.h"

namespace tessocl {

struct ImageWork::Transfers {
  Lane::Downloads downloads;
  KeptImages::MemoryPtr source;
  std::array<KeptImages::MemoryPtr, kMostResults> kept_results;
};

Buffer ImageWork::Source(Slot slot, size_t offset, size_t bytes) const {
  if (!transfers.source) {
    Buffer part = lane.Scratch(slot, bytes);
    lane.UploadPixels(part, {static_cast<const char*>(call.source) + offset, bytes});
    return part;
  }
  if (offset == 0) {
    return transfers.source->buffer;
  }
  Buffer part = lane.Scratch(slot, bytes);
  lane.Copy(transfers.source->buffer, offset, part, 0, bytes);
  return part;
}

void ImageWork::Deliver(size_t index, const Buffer& buffer, size_t buffer_offset, size_t offset,
                        size_t bytes) const {
  if (const KeptImages::MemoryPtr& memory = transfers.kept_results[index]) {
    lane.Copy(buffer, buffer_offset, memory->buffer, offset, bytes);
  }
  if (char* const result = static_cast<char*>(call.results[index])) {
    transfers.downloads.Add(buffer, buffer_offset, {result + offset, bytes});
  }
}

void RunImageStage(Lane& lane, const ProgramPtr& program, const ImageCall& call, KeptImages* kept,
                   const std::function<void()>& control) {
  ImageWork::Transfers transfers{Lane::Downloads(lane), {}, {}};
  const ImageSizes sizes = CheckJob(call.job);
  kept = call.page != 0 ? kept : nullptr;
  bool source_is_new = false;
  if (kept != nullptr && call.source_number != 0) {
    transfers.source = kept->Find(call.page, call.source_number, sizes.source);
    source_is_new = !transfers.source && call.source != nullptr &&
                    (transfers.source = kept->Take(lane, sizes.source));
  }
  if (!transfers.source && call.source == nullptr) {
    throw SourceLost();
  }
  if (source_is_new) {
    lane.UploadPixels(transfers.source->buffer, {call.source, sizes.source});
  }
  for (size_t i = 0; kept != nullptr && i < kMostResults; ++i) {
    if (call.keep_as[i] != 0 && sizes.results[i] != 0) {
      transfers.kept_results[i] = kept->Take(lane, sizes.results[i]);
    }
  }

  call.job.stage->run({lane, program, call, transfers});
  if (control) {
    control();
  }
  lane.Verify();

  if (source_is_new) {
    kept->Keep(call.page, call.source_number, sizes.source, std::move(transfers.source));
  }
  for (size_t i = 0; i < kMostResults; ++i) {
    if (transfers.kept_results[i]) {
      kept->Keep(call.page, call.keep_as[i], sizes.results[i],
                 std::move(transfers.kept_results[i]));
    }
  }
}

}  // namespace tessocl
