// SPDX-License-Identifier: Apache-2.0

#include "network/arrays.h"

namespace tessocl {

std::vector<NetworkLine> LinesOf(Call& call, size_t outputs_each) {
  Require(call.model != nullptr, "the call has no model");
  const Model& model = *call.model;
  const std::vector<const Input*> pixels = call.Inputs("pixels", TESSOCL_WORDS);
  const std::vector<const Input*> levels = call.Inputs("levels", TESSOCL_FLOATS);
  const std::vector<const Input*> noise = call.Inputs("noise", TESSOCL_FLOATS);
  const std::vector<Result*> outputs = call.Results("outputs", TESSOCL_FLOATS);
  const size_t count = pixels.size();
  const auto* const widths =
      static_cast<const int32_t*>(call.Get("widths", TESSOCL_INTS, count * sizeof(int32_t)).data);
  Require(levels.size() == count && noise.size() == count && outputs.size() == count,
          "a line lacks one of its arrays");
  const auto data = [](const Input* input, size_t bytes) {
    Require(input->data != nullptr && input->bytes == bytes,
            "an array does not have its line's size");
    return input->data;
  };
  const size_t step_bytes = (outputs_each != 0 ? outputs_each : model.outputs()) * sizeof(float);
  std::vector<NetworkLine> lines(count);
  for (size_t i = 0; i < count; ++i) {
    NetworkLine& line = lines[i];
    line.width = widths[i];
    line.levels = static_cast<const float*>(data(levels[i], kGreyLevels * sizeof(float)));
    if (model.Fits(line.width)) {
      line.pixels = static_cast<const uint32_t*>(data(pixels[i], model.PixelBytes(line.width)));
      if (noise[i]->bytes != 0) {
        line.noise = static_cast<const float*>(
            data(noise[i], NoiseCount(line.width, model.network().height) * sizeof(float)));
      }
    }
    line.outputs = static_cast<float*>(
        outputs[i]->Make(line.pixels != nullptr ? model.Steps(line.width) * step_bytes : 0));
  }
  return lines;
}

void DeliverDone(const std::vector<NetworkLine>& lines, Call& call) {
  auto* const done =
      static_cast<int32_t*>(call.Make("done", TESSOCL_INTS, lines.size() * sizeof(int32_t)));
  for (size_t i = 0; done != nullptr && i < lines.size(); ++i) {
    done[i] = lines[i].done;
  }
}

}  // namespace tessocl
