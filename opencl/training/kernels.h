// SPDX-License-Identifier: Apache-2.0
//
// Runs the steps of training on a device, a wave of them in each launch. All of this runs inside
// Device::Execute.

#ifndef TESSOCL_TRAINING_KERNELS_H_
#define TESSOCL_TRAINING_KERNELS_H_

#include <vector>

#include "network/variants.h"
#include "runtime/lane.h"
#include "training/job.h"

namespace tessocl::training {

struct Kernels {
  ProgramPtr program;
  size_t lanes = 1;
  bool doubles = false;  // Without them, the weights are updated on the host.
  bool spread = false;   // Whether it has those of oclkernels/training_spread.cl.
};

ProgramSource SourceFor(const DeviceInfo& device, const Kernels& kernels, ModelKind kind);

// An arena on a device, for whichever lane is at hand. Its functions throw Declined beyond
// `most_bytes`.
class DeviceArena {
 public:
  DeviceArena(Lane& lane, Kernels kernels, ModelPtr model, Bytes state, size_t most_bytes);

  size_t most_floats() const { return most_floats_; }

  // Returns the buffer with the job's steps, which is the slot's.
  Buffer Upload(Lane& lane, const Job& job, Slot slot);
  // Launches the waves with the numbers [from, to).
  void Launch(Lane& lane, const Job& job, const Buffer& steps, size_t from = 0,
              size_t to = SIZE_MAX) const;
  std::vector<float> Read(Lane& lane, size_t at, size_t count) const;
  void ExpectState(Lane& lane, Bytes state) const { lane.Expect(arena_, state); }
  void Save(Lane& lane, MutableBytes state) const { lane.Download(arena_, 0, {state}); }

 private:
  class Launcher;

  void Reserve(Lane& lane, size_t floats);
  void UpdateOnHost(Lane& lane, const Update& step) const;

  Kernels kernels_;
  ModelPtr model_;
  size_t state_floats_;
  size_t most_floats_;
  Buffer tables_;
  Buffer arena_;
  size_t floats_ = 0;
};

}  // namespace tessocl::training

#endif  // TESSOCL_TRAINING_KERNELS_H_
