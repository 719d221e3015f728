// SPDX-License-Identifier: Apache-2.0
//
// What an ArrayStage is handed when it runs on a device. Through StageWork it finds its kernels,
// gets its inputs into buffers, and hands over its results.

#ifndef TESSOCL_STAGES_STAGE_WORK_H_
#define TESSOCL_STAGES_STAGE_WORK_H_

#include <vector>

#include "image/kept_images.h"
#include "stages/array_stage.h"

namespace tessocl {

// For buffers of its own, a stage calls Lane::Temporary.
class StageWork {
 public:
  // `kept` may be null if the call has no page.
  StageWork(Lane& own_lane, ProgramPtr program, Call& own_call, KeptImages* kept = nullptr);

  KernelName Kernel(const char* name) const { return {program_, name}; }

  // The only input of that name: the page's own buffer if the device has it, and else an upload.
  // Nothing may write to it. Throws SourceLost or Declined.
  Buffer Source(std::string_view name, int32_t type, size_t bytes = Call::kAnyLength);
  // Whether the caller reads that result or has it kept.
  bool Wants(std::string_view name, int32_t type) const;
  // Names the start of a buffer as a result.
  void Deliver(std::string_view name, int32_t type, const Buffer& buffer, size_t bytes);
  // Waits for the results that the caller reads, and keeps the numbered arrays.
  void Finish();

  Lane& lane;
  Call& call;

 private:
  struct Kept {
    uint32_t number;
    size_t bytes;
    KeptImages::MemoryPtr memory;
  };

  // Null if the array is not to be kept, or there is no room.
  Buffer Keep(uint32_t number, size_t bytes);

  ProgramPtr program_;
  KeptImages* kept_;
  std::vector<KeptImages::MemoryPtr> in_use_;
  std::vector<Kept> new_;
  Lane::Downloads downloads_;
};

// What the kernels give for a sample.
std::list<std::vector<char>> DeviceResults(const ArrayStage& stage, uint32_t seed,
                                           SamplePurpose purpose, Lane& lane,
                                           const ProgramPtr& program);

}  // namespace tessocl

#endif  // TESSOCL_STAGES_STAGE_WORK_H_
