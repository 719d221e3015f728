// SPDX-License-Identifier: Apache-2.0
//
// `tesseract-opencl sample`

#ifndef TESSOCL_TOOL_SAMPLE_H_
#define TESSOCL_TOOL_SAMPLE_H_

#include <string>

#include "tool/sample/sample_page.h"

namespace tessocl {

struct SampleOptions {
  std::string file;
  PageDesign design;
  int pages = 1;  // More than one need a TIFF file. Each has the next seed.
  bool print_text = false;
};

int RunSample(const SampleOptions& options);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_SAMPLE_H_
