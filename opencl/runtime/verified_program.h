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

// Builds the program and runs the test, or recalls its verdict from the cache. If another program
// can do the same work, one that has crashed the driver throws CompileError instead of Crashes.
VerifiedProgram BuildAndVerify(Device& device, const ProgramSource& source, const SelfTest& test,
                               bool replaceable = false);

void ClearVerdicts(const Cache& cache);

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_VERIFIED_PROGRAM_H_
