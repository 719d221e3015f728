// SPDX-License-Identifier: Apache-2.0
//
// Finds the files that the arguments and lists mean.

#ifndef TESSOCL_TOOL_BATCH_INPUTS_H_
#define TESSOCL_TOOL_BATCH_INPUTS_H_

#include <cstdint>
#include <functional>
#include <string>

#include "tool/batch/options.h"
#include "tool/batch/system.h"

namespace tessocl::batch {

// In the output folder.
constexpr const char* kStateFolder = ".tesseract-opencl";

struct Input {
  std::string path;  // As it was given or found.
  std::string name;  // Its place in the mirrored tree, with its own extension.
  FileFacts facts;   // Of anything but a file if it cannot be read.
};

// Returns how many other files it passed over. Throws WrongCall.
uint64_t FindInputs(const Options& options, const std::function<void(const Input&)>& take);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_INPUTS_H_
