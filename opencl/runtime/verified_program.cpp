// SPDX-License-Identifier: Apache-2.0

#include "runtime/verified_program.h"

#include <iterator>
#include <sstream>

#include "runtime/watch.h"

namespace tessocl {
namespace {

constexpr const char* kKind = "verdict";
constexpr const char* kEndsEarly = "ends_early";

// See try_long_loop in oclkernels/common.cl.
bool LoopsToTheEnd(Lane& lane, const ProgramPtr& program) {
  const uint32_t turns = lane.device().simulator ? 1 << 10 : 1 << 20;
  uint32_t last = 0;
  for (uint32_t turn = 0; turn < turns; ++turn) {
    last = last * 1664525U + 1013904223U;
  }
  std::vector<uint32_t> made(1);
  const Buffer buffer = lane.Scratch(SmallSlot(0), sizeof(uint32_t));
  lane.Run({program, "try_long_loop"}, {1, 1, 1}, {2 * turns, last, buffer});
  lane.Download(buffer, 0, {MutableBytesOf(made)});
  return made[0] == turns;
}

std::set<std::string> Examine(Lane& lane, const ProgramPtr& program, const SelfTest& test) {
  lane.SetPurpose(Purpose::kSelfTest);
  try {
    return LoopsToTheEnd(lane, program) ? test(lane, program) : std::set<std::string>{kEndsEarly};
  } catch (const CutShort&) {
    return {kEndsEarly};
  }
}

// Runs the test unless the cache has its verdict.
std::set<std::string> Verdict(const Cache& cache, const std::string& key, Lane& lane,
                              const ProgramPtr& program, const SelfTest& test) {
  if (const std::optional<std::string> stored = cache.Load(kKind, key)) {
    std::istringstream words(*stored);
    return {std::istream_iterator<std::string>(words), {}};
  }
  std::set<std::string> wrong = Examine(lane, program, test);
  std::string text;
  for (const std::string& part : wrong) {
    text += part + "\n";
  }
  cache.Store(kKind, key, text);
  return wrong;
}

}  // namespace

VerifiedProgram BuildAndVerify(Device& device, const ProgramSource& source, const SelfTest& test) {
  VerifiedProgram result;
  device.Execute(
      [&](Lane& lane) {
        // A test may fail for want of room, which says nothing about a run with more.
        const std::string key = source.Key(device.info()) + "\n" +
                                std::to_string(lane.Capacity(SmallSlot(0))) + " " +
                                std::to_string(lane.device().max_group_size) + " " +
                                std::to_string(lane.device().local_bytes);
        result.program = device.Build(source);
        NoteProgress();
        result.wrong = Verdict(device.cache(), key, lane, result.program, test);
      },
      kBuildPatience);
  if (result.wrong.count(kEndsEarly) != 0 || result.wrong.count(kWhole) != 0) {
    throw CompileError(
        "the self-test of the " + source.name + " kernels gave wrong results" +
        (result.wrong.count(kWhole) != 0 ? "" : ": the driver ends long kernels early"));
  }
  return result;
}

void ClearVerdicts(const Cache& cache) {
  cache.RemoveAll(kKind);
}

}  // namespace tessocl
