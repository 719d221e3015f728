// SPDX-License-Identifier: Apache-2.0
//
// What the patched main program of the `tesseract` command calls. It may do things to the whole
// process, such as handling crashes, that a library must not.

#ifndef TESSOCL_GLUE_MODULE_COMMAND_HOOKS_H_
#define TESSOCL_GLUE_MODULE_COMMAND_HOOKS_H_

#include <tesseract/export.h>

namespace tessocl::glue {

// Runs the command's main function, then ends the use of the module.
TESS_API int RunCommand(int (*command)(int, char**), int argc, char** argv);

// Says that a page will be read, so that a device that the user named starts meanwhile.
TESS_API void ExpectWork();

// See crash_handler.cpp.
TESS_API void HandleCrashes();

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODULE_COMMAND_HOOKS_H_
