// SPDX-License-Identifier: Apache-2.0
//
// Builds an OpenCL program and runs its self-test, so that no kernel is used before it has given
// known answers on the device. The test's verdict is cached for later runs.

#ifndef TESSOCL_RUNTIME_VERIFIED_PROGRAM_H_
#define TESSOCL_RUNTIME_VERIFIED_PROGRAM_H_

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "runtime/device.h"

namespace tessocl {

struct VerifiedProgram {
  ProgramPtr program;
  std::set<std::string> wrong;  // The parts that failed the self-test.
};

// Returns the parts that gave wrong results. It runs inside Device::Execute.
using SelfTest = std::function<std::set<std::string>(Lane&, const ProgramPtr&)>;

// A test's part that stands for all.
constexpr const char* kWhole = "all";
inline std::set<std::string> WrongUnless(bool right) {
  return right ? std::set<std::string>() : std::set<std::string>{kWhole};
}

// Builds the program and runs the test, or recalls its verdict from the cache. Throws CompileError
// if the whole of it is wrong.
VerifiedProgram BuildAndVerify(Device& device, const ProgramSource& source, const SelfTest& test);

// Builds each thing once, for any thread. A CompileError is kept too, but no failure that may pass.
template <typename Built>
class BuiltOnce {
 public:
  Built Get(const std::string& name, const std::function<Built()>& build) {
    std::unique_lock all(mutex_);
    Entry& entry = entries_[name];
    all.unlock();
    const std::lock_guard lock(entry.mutex);
    try {
      if (!entry.built && !entry.error) {
        entry.built = build();
      }
    } catch (const CompileError& error) {
      entry.error = error;
    }
    return entry.built ? *entry.built : throw CompileError(*entry.error);
  }

 private:
  struct Entry {
    std::mutex mutex;
    std::optional<Built> built;
    std::optional<CompileError> error;
  };

  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
};

void ClearVerdicts(const Cache& cache);

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_VERIFIED_PROGRAM_H_
