// SPDX-License-Identifier: Apache-2.0

#include "module/stage_call.h"

#include <algorithm>
#include <vector>

#include "module/loader.h"

namespace tessocl::glue {
namespace {

struct Room {
  StageResult result;
  Region region;
};

// The device writes every word, padding included.
void* MakeRoom(void* context, uint64_t bytes) {
  const auto& [result, region] = *static_cast<Room*>(context);
  result.image->reset(pixCreateNoInit(std::max(region.width / result.tile, 1),
                                      std::max(region.height / result.tile, 1), result.depth));
  Pix* const pix = result.image->get();
  return pix != nullptr && uint64_t{4} * pixGetWpl(pix) * pixGetHeight(pix) == bytes
             ? pixGetData(pix)
             : nullptr;
}

}  // namespace

StageSource StageSource::Of(Pix* image, Region region) {
  PageImages& page = PageImages::OfThisThread();
  return {page.IsAbsent(image) ? nullptr : pixGetData(image),
          pixGetWidth(image),
          pixGetHeight(image),
          pixGetDepth(image),
          4 * pixGetWpl(image),
          region,
          page.NumberOf(image)};
}

int RunStage(const char* stage, const StageSource& source, std::initializer_list<double> parameters,
             std::initializer_list<StageResult> results) {
  const TessOclTable* const table = Table();
  if (table == nullptr) {
    return TESSOCL_LEFT;
  }
  std::vector<Room> rooms;
  rooms.reserve(results.size());
  std::vector<TessOclResult> wanted(results.size());
  for (const StageResult& result : results) {
    TessOclResult& entry = wanted[rooms.size()];
    entry.room = result.image != nullptr ? MakeRoom : nullptr;
    entry.context = &rooms.emplace_back(Room{result, source.region});
    entry.keep_as = result.keep_as;
  }
  TessOclCall call{};
  call.size = sizeof call;
  call.result_size = sizeof(TessOclResult);
  call.stage = stage;
  call.page = PageImages::OfThisThread().handle();
  call.source = source.data;
  call.source_number = source.number;
  call.width = source.width;
  call.height = source.height;
  call.depth = source.depth;
  call.stride = source.stride;
  call.left = source.region.left;
  call.top = source.region.top;
  call.rect_width = source.region.width;
  call.rect_height = source.region.height;
  call.parameter_count = static_cast<uint32_t>(parameters.size());
  call.parameters = parameters.begin();
  call.results = wanted.data();
  call.result_count = static_cast<uint32_t>(wanted.size());
  return table->run_stage(&call);
}

void HostTimer::Start(const char* stage, double size) {
  stage_ = stage;
  size_ = size;
  start_ = std::chrono::steady_clock::now();
}

HostTimer::~HostTimer() {
  if (const TessOclTable* const table = stage_ != nullptr ? Table() : nullptr) {
    const std::chrono::duration<double, std::milli> time =
        std::chrono::steady_clock::now() - start_;
    table->count_host_time(stage_, size_, time.count());
  }
}

}  // namespace tessocl::glue
