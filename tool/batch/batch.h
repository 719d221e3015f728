// SPDX-License-Identifier: Apache-2.0
//
// `tesseract-opencl batch`

#ifndef TESSOCL_TOOL_BATCH_BATCH_H_
#define TESSOCL_TOOL_BATCH_BATCH_H_

#include "tool/batch/options.h"

namespace tessocl::batch {

int RunBatch(const Options& options);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_BATCH_H_
