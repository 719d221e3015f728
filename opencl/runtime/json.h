// SPDX-License-Identifier: Apache-2.0
//
// The JSON type that the project uses, which keeps keys in the order of their insertion, and its
// conversion to text.

#ifndef TESSOCL_RUNTIME_JSON_H_
#define TESSOCL_RUNTIME_JSON_H_

#include <nlohmann/json.hpp>
#include <string>

namespace tessocl {

using JsonValue = nlohmann::ordered_json;

// Device and file names need not be UTF-8; their stray bytes become U+FFFD.
inline std::string ToText(const JsonValue& value, int indent = -1) {
  return value.dump(indent, ' ', false, JsonValue::error_handler_t::replace);
}

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_JSON_H_
