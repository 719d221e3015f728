// SPDX-License-Identifier: Apache-2.0

#include "runtime/verified_program.h"

#include <iterator>
#include <sstream>

#include "runtime/crash_guard.h"
#include "runtime/watch.h"

namespace tessocl {
namespace {

constexpr const char* kKind = "verdict";

std::set<std::string> Verdict(const Cache& cache, const std::string& key,
                              const std::function<std::set<std::string>()>& test) {
  if (const std::optional<std::string> stored = cache.Load(kKind, key)) {
    std::istringstream words(*stored);
    return {std::istream_iterator<std::string>(words), {}};
  }
  std::set<std::string> wrong = test();
  std::string text;
  for (const std::string& part : wrong) {
    text += part + "\n";
  }
  cache.Store(kKind, key, text);
  return wrong;
}

}  // namespace

VerifiedProgram BuildAndVerify(Device& device, const ProgramSource& source,
                               const std::string& reference, const SelfTest& test) {
  const auto result = std::make_shared<VerifiedProgram>();
  device.Execute(
      [&device, source, reference, test, result](Lane& lane) {
        const std::string key = source.Key(device.info());
        // A test may fail for want of room, which says nothing about a run with more.
        const std::string limits = std::to_string(lane.Capacity(kSlot1)) + " " +
                                   std::to_string(lane.device().max_group_size) + " " +
                                   std::to_string(lane.device().local_bytes);
        RunGuarded(device.cache(), key, "building the " + source.name + " kernels", [&] {
          const ProgramPtr program = device.Build(source);
          NoteProgress();
          result->wrong = Verdict(device.cache(), key + "\n" + reference + "\n" + limits,
                                  [&] { return test(lane, program); });
          result->program = program;
        });
      },
      kBuildPatience);
  return *result;
}

void ClearVerdicts(const Cache& cache) {
  cache.RemoveAll(kKind);
}

}  // namespace tessocl
