// SPDX-License-Identifier: Apache-2.0
//
// What an input holds, by its bytes and not by its name.

#ifndef TESSOCL_TOOL_BATCH_CONTENTS_H_
#define TESSOCL_TOOL_BATCH_CONTENTS_H_

#include <cstdint>

#include "tool/batch/inputs.h"

namespace tessocl::batch {

struct Contents {
  bool pdf = false;
  uint64_t image_pages = 0;
};

// Throws BadFile for anything else, which Tesseract would take for a list of images.
Contents LookInto(const Input& input);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_CONTENTS_H_
