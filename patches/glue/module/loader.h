// SPDX-License-Identifier: Apache-2.0
//
// Loads the module at the first work, and ends its use.

#ifndef TESSOCL_GLUE_MODULE_LOADER_H_
#define TESSOCL_GLUE_MODULE_LOADER_H_

#include "tessocl/interface.h"

namespace tessocl::glue {

// Null if the module is missing, of another version, or turned off. It has every entry.
const TessOclTable* Table();
// The same, but it loads nothing. It is safe in a signal handler.
const TessOclTable* LoadedTable();

// Returns whether a driver has been loaded.
bool FinishWithModule();

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODULE_LOADER_H_
