// SPDX-License-Identifier: Apache-2.0

#include "runtime/call.h"

#include <algorithm>
#include <random>

namespace tessocl {
namespace {

template <typename Arrays>
auto Named(Arrays& arrays, std::string_view name, int32_t type) {
  std::vector<decltype(arrays.data())> found;
  for (auto& array : arrays) {
    if (array.name == name) {
      Require(array.type == type, "an array of the call has another type");
      found.push_back(&array);
    }
  }
  return found;
}

}  // namespace

uint64_t NewOwner() {
  std::random_device random;
  return uint64_t{random()} << 32 | random() | 1;
}

void* Result::Make(size_t size) {
  data = room ? room(size) : nullptr;
  Require(data != nullptr || size == 0, "the caller has no room for a result");
  bytes = size;
  return data;
}

std::vector<const Input*> Call::Inputs(std::string_view name, int32_t type) const {
  return Named(inputs, name, type);
}

std::vector<Result*> Call::Results(std::string_view name, int32_t type) {
  return Named(results, name, type);
}

const Input& Call::Get(std::string_view name, int32_t type, size_t bytes) const {
  const std::vector<const Input*> found = Inputs(name, type);
  if (found.size() != 1 || (found[0]->data == nullptr && found[0]->bytes != 0) ||
      (bytes != kAnyLength && found[0]->bytes != bytes)) {
    throw Declined("the call's array \"" + std::string(name) +
                   "\" is missing, or has another length");
  }
  return *found[0];
}

std::string Call::Text(std::string_view name) const {
  const Input& text = Get(name, TESSOCL_BYTES);
  return {static_cast<const char*>(text.data), text.bytes};
}

bool Call::HasAllData() const {
  return std::all_of(inputs.begin(), inputs.end(),
                     [](const Input& input) { return input.data != nullptr || input.bytes == 0; });
}

double Call::InputBytes() const {
  double total = 0;
  for (const Input& input : inputs) {
    total += static_cast<double>(input.bytes);
  }
  return total;
}

void* Call::Make(std::string_view name, int32_t type, size_t bytes) {
  const std::vector<Result*> found = Results(name, type);
  return found.empty() || !found[0]->room ? nullptr : found[0]->Make(bytes);
}

void Call::Put(std::string_view name, std::string_view text) {
  if (void* const room = Make(name, TESSOCL_BYTES, text.size())) {
    text.copy(static_cast<char*>(room), text.size());
  }
}

}  // namespace tessocl
