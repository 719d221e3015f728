// SPDX-License-Identifier: Apache-2.0
//
// Finds out from the file of a libtesseract whether it has our patches, and which. `doctor` and
// `bench` use it. The file is searched, not loaded, since it may need other libraries than the tool
// has.

#ifndef TESSOCL_TOOL_LIBRARY_H_
#define TESSOCL_TOOL_LIBRARY_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tessocl {

struct Library {
  bool tesseract = false;
  std::string version;  // Tesseract's. Empty if it is not found.
  bool patched = false;
  bool same_interface = false;  // Whether it has this release's version of the C interface.
  std::optional<std::vector<std::string>> left_out;  // Release 1.0.0 does not say.
  std::string module;                                // Empty if it was built to load none.
};

// By its name alone.
bool IsTesseractLibrary(const std::filesystem::path& file);

// The file may also be a program with the library in it.
Library ExamineLibrary(const std::filesystem::path& file);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_LIBRARY_H_
