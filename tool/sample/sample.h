// SPDX-License-Identifier: Apache-2.0
//
// The command `tesseract-opencl sample`, which draws a page of text into an image file.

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
