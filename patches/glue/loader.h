// SPDX-License-Identifier: Apache-2.0
//
// Loads the module at the first work, and ends its use.

#ifndef TESSOCL_GLUE_LOADER_H_
#define TESSOCL_GLUE_LOADER_H_

#include <tesseract/export.h>

#include "table.h"

namespace tessocl::glue {

// Null if the module is missing, of another version, or turned off.
const TessOclTable* Table();

// Says that a page will be read, so that a device that the user named starts meanwhile.
TESS_API void ExpectWork();

// For a signal handler: the coming crash is Tesseract's own.
void ExcuseDriver();

// Runs the `tesseract` command's main function, then ends the use of the module.
TESS_API int RunCommand(int (*command)(int, char**), int argc, char** argv);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LOADER_H_
