// SPDX-License-Identifier: Apache-2.0
//
// Lets a stage read a call's inputs, and write its results, as arrays of structs. An input whose
// length does not fit the struct is declined.

#ifndef TESSOCL_LAYOUT_RECORDS_H_
#define TESSOCL_LAYOUT_RECORDS_H_

#include "stages/array_stage.h"

namespace tessocl {

template <typename Record>
struct Records {
  Records(const Call& call, std::string_view name) {
    const Input& input = call.Get(name, TESSOCL_INTS);
    Require(input.bytes % sizeof(Record) == 0 && input.bytes / sizeof(Record) < 1 << 28,
            "an array of the call has no whole number of records, or too many");
    data = static_cast<const Record*>(input.data);
    count = static_cast<int>(input.bytes / sizeof(Record));
  }
  const Record* begin() const { return data; }
  const Record* end() const { return data + count; }
  Bytes bytes() const { return {data, count * sizeof(Record)}; }

  const Record* data;
  int count;
};

template <typename Record>
Record OnlyRecord(const Call& call, std::string_view name) {
  return *static_cast<const Record*>(call.Get(name, TESSOCL_INTS, sizeof(Record)).data);
}

template <typename Record>
Record* MakeRecords(Call& call, std::string_view name, int32_t type, size_t count) {
  auto* const room = static_cast<Record*>(call.Make(name, type, count * sizeof(Record)));
  Require(room != nullptr || count == 0, "the caller does not read a result");
  return room;
}

}  // namespace tessocl

#endif  // TESSOCL_LAYOUT_RECORDS_H_
