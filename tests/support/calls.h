// SPDX-License-Identifier: Apache-2.0
//
// More calls for the tests, and a call through the C interface.

#ifndef TESSOCL_TESTS_SUPPORT_CALLS_H_
#define TESSOCL_TESTS_SUPPORT_CALLS_H_

#include <array>
#include <vector>

#include "image/stage_names.h"
#include "lines/stage.h"
#include "network/model.h"
#include "runtime/bytes.h"
#include "runtime/call.h"
#include "sample_calls.h"
#include "training/samples.h"

namespace tessocl {

// Lines as boxes of a seeded page. It points into itself.
struct BoxArrays {
  BoxArrays(const ModelPtr& model, std::vector<lines::Box> own_boxes, int depth, float own_doubt,
            uint32_t seed = 1)
      : shape{150, 60, depth},
        pixels(lines::SamplePixels({nullptr, shape[0], shape[1], depth}, seed)),
        boxes(std::move(own_boxes)),
        doubt(own_doubt),
        ranks(boxes.size()),
        call{"network",
             {{"page", TESSOCL_WORDS, pixels.data(), BytesOf(pixels).size},
              {"shape", TESSOCL_INTS, shape.data(), sizeof shape},
              {"boxes", TESSOCL_INTS, boxes.data(), BytesOf(boxes).size},
              {"null", TESSOCL_INTS, &null_code, sizeof null_code},
              {"doubt", TESSOCL_FLOATS, &doubt, sizeof doubt}},
             {ResultIn("done", TESSOCL_INTS, done)},
             model} {
    for (std::vector<uint32_t>& own : ranks) {
      call.results.push_back(ResultIn("ranks", TESSOCL_WORDS, own));
    }
  }
  BoxArrays(const BoxArrays&) = delete;
  BoxArrays& operator=(const BoxArrays&) = delete;

  std::array<int32_t, 3> shape;
  std::vector<uint32_t> pixels;
  std::vector<lines::Box> boxes;
  int32_t null_code = 1;
  float doubt;
  std::vector<int32_t> done;
  std::vector<std::vector<uint32_t>> ranks;
  Call call;
};

inline Call BackwardCall(const std::vector<float>& deltas,
                         const std::vector<TessOclUpdate>& updates) {
  return {"backward",
          {{"deltas", TESSOCL_FLOATS, deltas.data(), BytesOf(deltas).size},
           {"updates", TESSOCL_FLOATS, updates.data(), BytesOf(updates).size}}};
}

// A call of "step". It points into itself, and into the lines and the updates.
struct StepArrays : LineArrays {
  StepArrays(const ModelPtr& model, const std::vector<NetworkLine>& lines,
             const std::vector<TessOclUpdate>& updates)
      : LineArrays(model, lines, "step"), texts(training::SampleTexts(*model, lines)) {
    for (size_t i = 0; i < lines.size(); ++i) {
      const training::Codes& codes = texts[i].codes;
      call.inputs.push_back({"codes", TESSOCL_INTS, codes.data(), BytesOf(codes).size});
      call.results[i].room = [to = lines[i].outputs](size_t /*bytes*/) { return to; };
    }
    call.inputs.push_back({"updates", TESSOCL_FLOATS, updates.data(), BytesOf(updates).size});
  }

  std::vector<training::LabelledLine> texts;
};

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
