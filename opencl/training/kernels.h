// SPDX-License-Identifier: Apache-2.0
//
// The steps on a device. All of this runs inside Device::Execute.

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

// A Machine's memory, for whichever lane is at hand.
class DeviceArena {
 public:
  DeviceArena(Lane& lane, Kernels kernels, ModelPtr model, const std::vector<float>& state,
              size_t most_bytes);

  // Throws Declined if the job needs more than `most_bytes`.
  std::vector<float> Run(Lane& lane, const Job& job);
  std::vector<float> Save(Lane& lane) const { return Read(lane, 0, state_floats_); }

 private:
  class Launcher;

  void Reserve(Lane& lane, size_t floats);
  std::vector<float> Read(Lane& lane, size_t at, size_t count) const;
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
