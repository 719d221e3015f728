// SPDX-License-Identifier: Apache-2.0
//
// The pipe over which our own commands keep one of Tesseract's programs at work, instead of
// starting it again. They pass it as descriptor 3, and set TESSERACT_OPENCL_RESIDENT to some of the
// program's arguments, so that no other process that inherits both takes them as meant for it.

#ifndef TESSOCL_GLUE_BASE_TOOL_CHANNEL_H_
#define TESSOCL_GLUE_BASE_TOOL_CHANNEL_H_

#include <string>
#include <string_view>

namespace tessocl::glue {

bool HasToolChannel(const std::string& arguments);

// Flushes all outputs first. False if nobody listens.
bool ReplyToTool(std::string_view line);

// It ends with NUL. Empty at the end of the pipe.
std::string NextRequestOfTool();

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_BASE_TOOL_CHANNEL_H_
