// SPDX-License-Identifier: Apache-2.0

#include "training/ctc.h"

#include <algorithm>
#include <map>

#include "network/opencl_c.h"

namespace tessocl::training {
namespace {

using opencl_c::as_float;
using opencl_c::as_uint;
using opencl_c::exact_divide;
using opencl_c::uint;

#define global
#define INLINE inline
#include "oclkernels/training_ctc.cl"
#undef global

}  // namespace

bool HasPath(const Codes& codes, size_t classes, size_t steps) {
  size_t least_steps = codes.size() / 2;
  for (size_t place = 0; place < codes.size(); ++place) {
    const bool null = place % 2 == 0;
    if (static_cast<size_t>(codes[place]) >= classes || null != (codes[place] == codes[0])) {
      return false;
    }
    least_steps += !null && place > 2 && codes[place] == codes[place - 2] ? 1 : 0;
  }
  return codes.size() >= 3 && codes.size() % 2 == 1 && least_steps <= steps;
}

Text TextOf(int places, int classes, int steps) {
  constexpr float kLogOfLeastOutput = -27.63F;
  const int codes = places / 2;
  Text text{};
  text.steps = steps;
  text.classes = classes;
  text.places = places;
  text.pace = static_cast<float>(steps) / static_cast<float>(places);
  text.null_slope = 1 / std::max(text.pace, 1.0F);
  text.code_slope = 1 / std::max(text.pace / 2, 1.0F);
  text.per_score = kLogOfLeastOutput / static_cast<float>(codes);
  return text;
}

void WriteCodes(const Codes& codes, float* to) {
  std::map<int32_t, size_t> first_places;
  for (size_t place = 0; place < codes.size(); ++place) {
    to[place] = static_cast<float>(codes[place]);
    to[codes.size() + place] =
        static_cast<float>(first_places.emplace(codes[place], place).first->second);
  }
}

void RunOnHost(const Soften& step, float* arena) {
  const Text text = step.text;
  for (int time = 0; time < text.steps; ++time) {
    soften_step(arena, &text, time);
  }
}

void RunOnHost(const Align& step, float* arena) {
  const Text text = step.text;
  for (int turn = 0; turn < TURNS_TO_ALIGN(step.text); ++turn) {
    for (int place = 0; place < text.places; ++place) {
      align_place(arena, &text, turn, place);
    }
  }
}

void RunOnHost(const Compare& step, float* arena) {
  const Text text = step.text;
  for (int time = 0; time < text.steps; ++time) {
    compare_step(arena, &text, time);
  }
}

}  // namespace tessocl::training
