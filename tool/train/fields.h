// SPDX-License-Identifier: Apache-2.0
//
// The numbers and strings of Tesseract's files, which have the byte order of their host.

#ifndef TESSOCL_TOOL_TRAIN_FIELDS_H_
#define TESSOCL_TOOL_TRAIN_FIELDS_H_

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "tool/base/errors.h"

namespace tessocl::train {

template <typename Number>
std::string Field(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

inline std::string SizedField(std::string_view bytes) {
  return Field(static_cast<uint32_t>(bytes.size())).append(bytes);
}

template <typename Number>
Number FieldAt(std::string_view bytes, size_t place) {
  if (place > bytes.size() || bytes.size() - place < sizeof(Number)) {
    throw BadFile("it is damaged");
  }
  Number number = 0;
  std::memcpy(&number, bytes.data() + place, sizeof number);
  return number;
}

}  // namespace tessocl::train

#endif  // TESSOCL_TOOL_TRAIN_FIELDS_H_
