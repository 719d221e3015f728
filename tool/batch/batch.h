// SPDX-License-Identifier: Apache-2.0
//
// The command `tesseract-opencl batch`, which reads folders of images and PDFs on all cores, and
// can be stopped and resumed. docs/batch.md describes it, and says which file here does what.

#ifndef TESSOCL_TOOL_BATCH_BATCH_H_
#define TESSOCL_TOOL_BATCH_BATCH_H_

#include "tool/batch/options.h"

namespace tessocl::batch {

int RunBatch(const Options& options);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_BATCH_H_
