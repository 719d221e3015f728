// SPDX-License-Identifier: Apache-2.0

#include "tool/base/printing.h"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace tessocl {
namespace {

std::string Cell(const JsonValue& row, const Column& column) {
  const auto value = row.find(column.key);
  if (value == row.end() || value->is_null()) {
    return "-";
  }
  if (value->is_boolean()) {
    return value->get<bool>() ? "yes" : "no";
  }
  return value->is_number() ? Decimal(value->get<double>(), column.decimals)
                            : Printable(value->get<std::string>());
}

}  // namespace

void PrintTable(const std::vector<Column>& columns, const JsonValue& rows) {
  if (rows.empty()) {
    return;
  }
  std::vector<std::string> lines(rows.size() + 1);
  for (const Column& column : columns) {
    std::vector<std::string> cells = {column.heading};
    size_t width = cells[0].size();
    bool numeric = false;
    for (const JsonValue& row : rows) {
      width = std::max(width, cells.emplace_back(Cell(row, column)).size());
      numeric = numeric || (row.contains(column.key) && row[column.key].is_number());
    }
    for (size_t i = 0; i < lines.size(); ++i) {
      const std::string padding(width - cells[i].size(), ' ');
      lines[i] += (numeric ? padding + cells[i] : cells[i] + padding) + "  ";
    }
  }
  for (const std::string& line : lines) {
    std::cout << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  }
}

void PrintJson(const JsonValue& value) {
  std::cout << ToText(value, 2) << '\n';
}

std::string Decimal(double value, int decimals) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << value;
  return text.str();
}

std::string Printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, ' ');
  return text;
}

}  // namespace tessocl
