// SPDX-License-Identifier: Apache-2.0
//
// Loads a .traineddata file with fewer copies in memory than Tesseract makes, by reading each
// component straight into its own buffer. host/model-copies.patch calls these functions.

#ifndef TESSOCL_GLUE_BASE_MODEL_FILE_H_
#define TESSOCL_GLUE_BASE_MODEL_FILE_H_

#include <cstddef>
#include <vector>

namespace tessocl::glue {

// The file starts with a count and that many offsets, of which -1 stands for a missing component.
// Unless those are in this machine's byte order and rise from the table's end, it returns false and
// changes nothing.
bool ReadComponents(const char* filename, std::vector<char>* components, size_t most);

// In the command, the next TFile that this thread opens on memory reads `component` itself.
void LendComponent(const std::vector<char>& component);
// Null if there is none.
const std::vector<char>* TakeLentComponent();

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BASE_MODEL_FILE_H_
