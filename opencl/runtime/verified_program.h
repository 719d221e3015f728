// SPDX-License-Identifier: Apache-2.0
//
// A program is used only after its kernels gave known answers on the device.

#ifndef TESSOCL_RUNTIME_VERIFIED_PROGRAM_H_
#define TESSOCL_RUNTIME_VERIFIED_PROGRAM_H_

#include <functional>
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

// Builds the program and runs the test, or recalls its verdict from the cache. `reference` names
// whatever else the verdict depends on.
VerifiedProgram BuildAndVerify(Device& device, const ProgramSource& source,
                               const std::string& reference, const SelfTest& test);

void ClearVerdicts(const Cache& cache);

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_VERIFIED_PROGRAM_H_
