// SPDX-License-Identifier: Apache-2.0
//
// The interface's arguments, from a caller of any release, in the module's own terms. All of these
// throw Declined for what this release does not know.

#ifndef TESSOCL_SESSION_CALLS_H_
#define TESSOCL_SESSION_CALLS_H_

#include <algorithm>
#include <cstring>
#include <vector>

#include "image/job.h"

namespace tessocl {

// Element `index` of a caller's array, whose struct may be shorter or longer than ours.
template <typename Struct>
Struct Sized(const Struct* array, size_t size, size_t index = 0) {
  const char* const bytes = reinterpret_cast<const char*>(array) + index * size;
  const size_t known = std::min(size, sizeof(Struct));
  Require(std::all_of(bytes + known, bytes + size, [](char byte) { return byte == 0; }),
          "the caller asks for more than this module knows");
  Struct value{};
  std::memcpy(&value, bytes, known);
  return value;
}

template <typename Struct>
std::vector<Struct> AllSized(const Struct* array, size_t size, int count) {
  std::vector<Struct> values;
  for (int i = 0; array != nullptr && i < count; ++i) {
    values.push_back(Sized(array, size, i));
  }
  return values;
}

ImageJob JobOf(const TessOclImageJob& job);
ImageCall CallOf(const TessOclCall& call);

}  // namespace tessocl

#endif  // TESSOCL_SESSION_CALLS_H_
