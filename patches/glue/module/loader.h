// SPDX-License-Identifier: Apache-2.0
//
// Loads the module, the shared object that does the accelerated work, and gives its table of
// functions. That happens when there first is work for it, and not in Init, since programs may fork
// after that.

#ifndef TESSOCL_GLUE_MODULE_LOADER_H_
#define TESSOCL_GLUE_MODULE_LOADER_H_

#include "tessocl/interface.h"

namespace tessocl::glue {

// Null if the module is missing, of another version, or turned off.
const TessOclTable* Table();
// The same, but it loads nothing.
const TessOclTable* LoadedTable();

void FinishWithModule();

// While it is set, this thread's calls wait for no device to get ready.
bool& ThreadHasDeadline();

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODULE_LOADER_H_
