// SPDX-License-Identifier: Apache-2.0
//
// Finds out which instruction sets this processor has, and chooses the one whose vector routines
// the native back end uses.

#ifndef TESSOCL_NATIVE_INSTRUCTION_SETS_H_
#define TESSOCL_NATIVE_INSTRUCTION_SETS_H_

#include <string>
#include <vector>

#include "native/routines.h"

namespace tessocl::native {

struct InstructionSet {
  const char* name;
  Routines routines;
};

// The fastest first. There may be none.
std::vector<InstructionSet> InstructionSets();

// By TESSERACT_OPENCL_NATIVE. Throws Declined if it is off or the processor has none, and Failure
// if it names one that is not there.
InstructionSet ChooseInstructionSet(const std::string& setting);

}  // namespace tessocl::native

#endif  // TESSOCL_NATIVE_INSTRUCTION_SETS_H_
