// SPDX-License-Identifier: Apache-2.0
//
// More calls for the tests, and a call through the C interface.

#ifndef TESSOCL_TESTS_SUPPORT_CALLS_H_
#define TESSOCL_TESTS_SUPPORT_CALLS_H_

#include <array>
#include <vector>

#include "image/stage_names.h"
#include "network/model.h"
#include "runtime/bytes.h"
#include "runtime/call.h"
#include "sample_calls.h"

namespace tessocl {

inline Call BackwardCall(const std::vector<float>& deltas,
                         const std::vector<TessOclUpdate>& updates) {
  return {"backward",
          {{"deltas", TESSOCL_FLOATS, deltas.data(), BytesOf(deltas).size},
           {"updates", TESSOCL_FLOATS, updates.data(), BytesOf(updates).size}}};
}

// `run` is the table's entry, or stands for it.
template <typename Run>
int RunAsCaller(const Run& run, Call call, TessOclModel* model = nullptr,
                TessOclPage* page = nullptr, int places = TESSOCL_ON_DEVICE) {
  std::vector<TessOclInput> inputs;
  std::vector<TessOclResult> results;
  inputs.reserve(call.inputs.size());
  results.reserve(call.results.size());
  for (const Input& input : call.inputs) {
    inputs.push_back({input.name.c_str(), input.type, input.data, input.bytes, input.number});
  }
  for (Result& result : call.results) {
    const auto room = [](void* own, uint64_t bytes) {
      return static_cast<Result*>(own)->room(bytes);
    };
    results.push_back({result.name.c_str(), result.type, room, &result, result.keep_as});
  }
  const TessOclCall given = {call.stage.c_str(),
                             page,
                             model,
                             inputs.data(),
                             static_cast<uint32_t>(inputs.size()),
                             results.data(),
                             static_cast<uint32_t>(results.size()),
                             places,
                             0};
  return run(&given);
}

}  // namespace tessocl

#endif  // TESSOCL_TESTS_SUPPORT_CALLS_H_
