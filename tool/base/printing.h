// SPDX-License-Identifier: Apache-2.0
//
// Prints a command's results, either as a table for people or, from the same rows, as JSON for
// scripts.

#ifndef TESSOCL_TOOL_PRINTING_H_
#define TESSOCL_TOOL_PRINTING_H_

#include <string>
#include <vector>

#include "runtime/json.h"

namespace tessocl {

struct Column {
  const char* key;
  const char* heading;
  int decimals = 0;
};

// `rows` is an array of objects. Nothing is printed for an empty one.
void PrintTable(const std::vector<Column>& columns, const JsonValue& rows);
void PrintJson(const JsonValue& value);

std::string Decimal(double value, int decimals);

// Without the control characters that a terminal would obey.
std::string Printable(std::string text);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_PRINTING_H_
