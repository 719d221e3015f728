// SPDX-License-Identifier: Apache-2.0
//
// Stands in for the entries that an older module lacks.

#ifndef TESSOCL_GLUE_MODULE_OLDER_MODULE_H_
#define TESSOCL_GLUE_MODULE_OLDER_MODULE_H_

#include "tessocl/interface.h"

namespace tessocl::glue {

// The table itself, or a copy that lasts for ever.
const TessOclTable* Completed(const TessOclTable& table);

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODULE_OLDER_MODULE_H_
