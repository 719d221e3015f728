// SPDX-License-Identifier: Apache-2.0
//
// Runs an image stage on a device. The stage's code is handed an ImageWork, through which it finds
// its kernels, gets its source into a buffer, and hands over its results.

#ifndef TESSOCL_IMAGE_WORK_H_
#define TESSOCL_IMAGE_WORK_H_

#include <functional>

#include "image/job.h"
#include "image/kept_images.h"
#include "runtime/lane.h"

namespace tessocl {

// The scratch buffer, or slot, for each kind of image. A stage that lacks one kind may put its slot
// to another use.
constexpr Slot kColourSlot = kLargeSlot;
constexpr Slot kGreySlot = SmallSlot(0);
constexpr Slot kBinarySlot = SmallSlot(1);
constexpr Slot kLevelsSlot = SmallSlot(2);
constexpr Slot kSpareSlot = SmallSlot(3);

struct ImageWork {
  KernelName Kernel(const char* name) const { return {program, name}; }

  // A buffer that starts with that part of the source. It may be the slot's. Nothing may write to
  // it.
  Buffer Source(Slot slot, size_t offset, size_t bytes) const;
  // Downloads a part of a result, or keeps it on the device, or both or neither, as the call asks.
  void Deliver(size_t index, const Buffer& buffer, size_t buffer_offset, size_t offset,
               size_t bytes) const;

  struct Transfers;

  Lane& lane;
  const ProgramPtr& program;
  const ImageCall& call;
  Transfers& transfers;
};

// Throws SourceLost, or whatever CheckJob and the stage throw. `kept` may be null if the call has
// no page. `control` runs before the results are waited for, so that one wait serves both.
void RunImageStage(Lane& lane, const ProgramPtr& program, const ImageCall& call,
                   KeptImages* kept = nullptr, const std::function<void()>& control = nullptr);

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_WORK_H_
