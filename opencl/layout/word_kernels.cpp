// SPDX-License-Identifier: Apache-2.0

#include "layout/word_kernels.h"

namespace tessocl::shapes {
namespace {

constexpr size_t kCounters = 32;
// A fill makes at most 4,096 turns, each of a few accesses to memory.
constexpr size_t kFillGroup = 256;
constexpr size_t kMostFlows = 4096 * kFillGroup;

}  // namespace

WordKernels::WordKernels(StageWork& work) : work_(work), counters_(Zeros(kCounters)) {}

Buffer WordKernels::Zeros(size_t words) const {
  Buffer buffer = work_.lane.Temporary(4 * words);
  Launch("clear_words", words, 1, {buffer});
  return buffer;
}

std::vector<uint32_t> WordKernels::ReadCounters() const {
  std::vector<uint32_t> counts(kCounters);
  work_.lane.Download(counters_, 0, {MutableBytesOf(counts)});
  Require(counts[0] == 0, "the page's ink is too tangled for the device");
  return counts;
}

DeviceImage WordKernels::Fill(const DeviceImage& seeds, const DeviceImage& mask, Flow flow,
                              int planes) {
  DeviceImage filled =
      NewImage({seeds.width << flow.doublings, seeds.height << flow.doublings}, planes);
  // A word has up to 16 runs, and each entry flows twice.
  const size_t room = std::min(16 * filled.size(), kMostFlows / 2);
  const Buffer logs = work_.lane.Temporary(sizeof(Entry) * room * planes);
  const int counter = NewCounters();
  Launch("plant_seeds", filled.size() * planes, 200,
         {seeds.buffer, seeds.width, seeds.height, flow.doublings, mask.buffer, mask.width,
          mask.height, counters_, counter, room, logs, filled.buffer});
  work_.lane.Run(
      work_.Kernel("spread_seeds"), {static_cast<size_t>(planes), kFillGroup, 1e5},
      {mask.buffer, mask.width, mask.height, filled.width, filled.height, flow.neighbours == 8,
       flow.rounds, kMostFlows, counters_, counter, room, logs, filled.buffer});
  return filled;
}

}  // namespace tessocl::shapes
