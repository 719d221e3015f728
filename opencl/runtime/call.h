// SPDX-License-Identifier: Apache-2.0
//
// Call is the form that all work takes inside the module: the name of a stage, with named, typed
// arrays for its inputs and results. tessocl/interface.h has the same in C, and server/protocol.h
// says how a call is sent to a server.

#ifndef TESSOCL_RUNTIME_CALL_H_
#define TESSOCL_RUNTIME_CALL_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/errors.h"
#include "tessocl/interface.h"

namespace tessocl {

class Model;

struct Input {
  std::string name;
  int32_t type = TESSOCL_BYTES;
  const void* data = nullptr;
  size_t bytes = 0;
  uint32_t number = 0;
};

struct Result {
  // Asks the caller for its memory. Throws Declined if there is none.
  void* Make(size_t size);

  std::string name;
  int32_t type = TESSOCL_BYTES;
  std::function<void*(size_t bytes)> room;  // Empty if the caller does not read it.
  uint32_t keep_as = 0;
  // What Make gave.
  void* data = nullptr;
  size_t bytes = 0;
};

// These functions throw Declined for an array that is missing, or has another type or length.
struct Call {
  static constexpr size_t kAnyLength = SIZE_MAX;

  // All of that name, in their order.
  std::vector<const Input*> Inputs(std::string_view name, int32_t type) const;
  std::vector<Result*> Results(std::string_view name, int32_t type);
  // The only one of that name. It has its data.
  const Input& Get(std::string_view name, int32_t type, size_t bytes = kAnyLength) const;
  std::string Text(std::string_view name) const;
  // False if an input is only on a device.
  bool HasAllData() const;
  double InputBytes() const;
  // Memory for a result; null if the caller does not read it.
  void* Make(std::string_view name, int32_t type, size_t bytes);
  // Gives a result of bytes, if the caller reads it.
  void Put(std::string_view name, std::string_view text);

  std::string stage;
  std::vector<Input> inputs = {};
  std::vector<Result> results = {};
  std::shared_ptr<const Model> model = nullptr;
  // Whose numbered arrays, or whose state of training, it means. 0 for none.
  uint64_t owner = 0;
  // A backend that waits for another process calls it once meanwhile.
  std::function<void()> meanwhile = nullptr;
};

// Unlike that of any other client of a server.
uint64_t NewOwner();

inline Input TextInput(std::string name, std::string_view text) {
  return {std::move(name), TESSOCL_BYTES, text.data(), text.size()};
}

// A result that goes into a vector or a string.
template <typename Values>
Result ResultIn(std::string name, int32_t type, Values& values) {
  return {std::move(name), type, [&values](size_t bytes) {
            values.resize((bytes + sizeof values[0] - 1) / sizeof values[0]);
            return values.data();
          }};
}

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_CALL_H_
