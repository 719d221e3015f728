// SPDX-License-Identifier: Apache-2.0

#include "lines/line_call.h"

#include <allheaders.h>

#include "module/loader.h"
#include "networkio.h"

namespace tessocl::glue {

void LineCall::Add(Pix* grey, const Levels& levels, const std::vector<float>& noise,
                   tesseract::NetworkIO* outputs) {
  const auto room = [](void* context, uint64_t bytes) -> void* {
    auto& own = *static_cast<tesseract::NetworkIO*>(context);
    return bytes == sizeof(float) * own.Width() * own.NumFeatures() ? own.f(0) : nullptr;
  };
  widths_.push_back(pixGetWidth(grey));
  inputs_.insert(inputs_.end(),
                 {{"pixels", TESSOCL_WORDS, pixGetData(grey),
                   uint64_t{4} * pixGetWpl(grey) * pixGetHeight(grey), 0},
                  {"levels", TESSOCL_FLOATS, levels.data(), sizeof levels, 0},
                  {"noise", TESSOCL_FLOATS, noise.data(), noise.size() * sizeof(float), 0}});
  results_.push_back({"outputs", TESSOCL_FLOATS, room, outputs, 0});
}

int LineCall::Run(const TessOclTable& table, const char* stage, TessOclModel* model, int places) {
  const auto room = [](void* context, uint64_t bytes) -> void* {
    auto& done = *static_cast<std::vector<int32_t>*>(context);
    return bytes == done.size() * sizeof(int32_t) ? done.data() : nullptr;
  };
  done_.assign(widths_.size(), 0);
  inputs_.push_back({"widths", TESSOCL_INTS, widths_.data(), widths_.size() * sizeof(int32_t), 0});
  results_.push_back({"done", TESSOCL_INTS, room, &done_, 0});
  const TessOclCall call = {stage,
                            nullptr,
                            model,
                            inputs_.data(),
                            static_cast<uint32_t>(inputs_.size()),
                            results_.data(),
                            static_cast<uint32_t>(results_.size()),
                            places,
                            ThreadHasDeadline()};
  return table.run(&call);
}

}  // namespace tessocl::glue
