// SPDX-License-Identifier: Apache-2.0
//
// Launches the kernels that work on binary images a word of 32 pixels at a time, such as the seed
// fill of oclkernels/word_images.cl. The stages for ruled lines and pictures use it for their
// images and counters on the device.

#ifndef TESSOCL_LAYOUT_WORD_KERNELS_H_
#define TESSOCL_LAYOUT_WORD_KERNELS_H_

#include <vector>

#include "layout/sparse_image.h"
#include "stages/stage_work.h"

namespace tessocl::shapes {

// One or more planes of that size. Their padding may hold any bits.
struct DeviceImage : Extent {
  Buffer buffer;
};

class WordKernels {
 public:
  explicit WordKernels(StageWork& work);

  void Launch(const char* kernel, size_t items, double cost_each, Arguments arguments) const {
    work_.lane.RunItems(work_.Kernel(kernel), items, cost_each, arguments);
  }
  Buffer Zeros(size_t words) const;
  DeviceImage NewImage(Extent extent, int planes = 1) const {
    return {extent, work_.lane.Temporary(4 * extent.size() * planes)};
  }

  const Buffer& counters() const { return counters_; }
  // The first of two counters that are still 0.
  int NewCounters() { return used_counters_ += 2; }
  // Waits for the kernels. Throws Declined if one has given up.
  std::vector<uint32_t> ReadCounters() const;

  struct Flow {
    int neighbours;
    int rounds;
    int doublings = 0;  // Of the seeds' size, beforehand.
  };
  // The seeds, and what SeedFill makes of them, for one or two planes.
  DeviceImage Fill(const DeviceImage& seeds, const DeviceImage& mask, Flow flow, int planes = 1);

 private:
  StageWork& work_;
  const Buffer counters_;
  int used_counters_ = 0;
};

}  // namespace tessocl::shapes

#endif  // TESSOCL_LAYOUT_WORD_KERNELS_H_
