// SPDX-License-Identifier: Apache-2.0
//
// Finds the input files, from the files and folders on the command line and in the lists of
// --files-from.

#ifndef TESSOCL_TOOL_BATCH_INPUTS_H_
#define TESSOCL_TOOL_BATCH_INPUTS_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tool/base/files.h"
#include "tool/batch/options.h"

namespace tessocl::batch {

struct Input {
  std::string path;  // As it was given or found.
  std::string name;  // Its place in the mirrored tree, with its own extension.
  FileFacts facts;   // Of anything but a file if it cannot be read.
  // A book's, in their order. Its path is then their folder's, and its facts are as of a file.
  std::vector<Input> images = {};
};

bool HasImageExtension(const std::string& path);

// The name of the file or folder that the path leads to.
std::string LastPart(const std::string& path);

using NameTest = bool (*)(const std::string&);

// At any depth, and with whatever cannot be looked at.
void FindFiles(const std::string& folder, NameTest wanted,
               const std::function<void(const Input&)>& take);

// Returns how many other files it passed over. Throws WrongCall.
uint64_t FindInputs(const Options& options, const std::function<void(const Input&)>& take);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_INPUTS_H_
