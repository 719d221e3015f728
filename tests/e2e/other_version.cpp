// SPDX-License-Identifier: Apache-2.0
//
// A module that answers every caller with a table from the future.

#include "table.h"

extern "C" __attribute__((visibility("default"))) const TessOclTable*
tessocl_table(  // NOLINT(readability-identifier-naming)
    uint32_t /*version*/) {
  static TessOclTable table{};
  table.version = TESSOCL_TABLE_VERSION + 1;
  table.size = sizeof table;
  return &table;
}
