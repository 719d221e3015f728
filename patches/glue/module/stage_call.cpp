// SPDX-License-Identifier: Apache-2.0

#include "module/stage_call.h"

#include <algorithm>
#include <array>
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
             std::initializer_list<StageResult> results, int places) {
  const TessOclTable* const table = Table();
  if (table == nullptr) {
    return TESSOCL_LEFT;
  }
  std::vector<Room> rooms;
  rooms.reserve(results.size());
  std::vector<TessOclResult> wanted;
  for (const StageResult& result : results) {
    wanted.push_back({result.name, TESSOCL_WORDS, result.image != nullptr ? MakeRoom : nullptr,
                      &rooms.emplace_back(Room{result, source.region}), result.keep_as});
  }
  const auto [left, top, width, height] = source.region;
  const std::array<int32_t, 8> shape = {source.width, source.height, source.depth, source.stride,
                                        left,         top,           width,        height};
  // The last row of raw bytes may end before the stride does.
  const int64_t last_row = source.raw ? int64_t{source.width} * source.depth / 8 : source.stride;
  const auto bytes = static_cast<uint64_t>(source.stride * (source.height - int64_t{1}) + last_row);
  const std::array<TessOclInput, 3> inputs = {{
      {"shape", TESSOCL_INTS, shape.data(), sizeof shape, 0},
      {"parameters", TESSOCL_DOUBLES, parameters.begin(), parameters.size() * sizeof(double), 0},
      {"pixels", source.raw ? TESSOCL_BYTES : TESSOCL_WORDS, source.data, bytes, source.number},
  }};
  const TessOclCall call = {stage,
                            PageImages::OfThisThread().handle(),
                            nullptr,
                            inputs.data(),
                            inputs.size(),
                            wanted.data(),
                            static_cast<uint32_t>(wanted.size()),
                            places,
                            ThreadHasDeadline()};
  return table->run(&call);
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
