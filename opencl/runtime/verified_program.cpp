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
        // Some drivers compile at the first launch, so the guard covers the test too.
        RunGuarded(device.cache(), key, "building the " + source.name + " kernels", [&] {
          result->program = device.Build(source);
          NoteProgress();
          result->wrong = Verdict(device.cache(), key + "\n" + reference,
                                  [&] { return test(lane, result->program); });
        });
      },
      kBuildPatience);
  return *result;
}

void ClearVerdicts(const Cache& cache) {
  cache.RemoveAll(kKind);
}

}  // namespace tessocl
