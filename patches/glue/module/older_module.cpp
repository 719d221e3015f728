// SPDX-License-Identifier: Apache-2.0

#include "module/older_module.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <memory>
#include <new>
#include <string_view>
#include <vector>

namespace tessocl::glue {
namespace {

std::atomic<const TessOclTable*> older{nullptr};

struct OldStage {
  std::string_view name;
  int size_count;
  std::array<int, TESSOCL_IMAGE_RESULTS> result_depths;
};

// By TessOclStage.
constexpr std::array<OldStage, 6> kOldStages = {{{"pack", 0, {32}},
                                                 {"grey", 0, {8}},
                                                 {"threshold", 0, {1}},
                                                 {"line_masks", 3, {1, 1, 1}},
                                                 {"tiled_otsu", 2, {1, 8}},
                                                 {"sauvola", 1, {1, 8}}}};

int RunAsImageJob(const TessOclCall* call) {
  const auto* const stage =
      std::find_if(kOldStages.begin(), kOldStages.end(),
                   [&](const OldStage& old) { return old.name == call->stage; });
  if (stage == kOldStages.end()) {
    return TESSOCL_LEFT;
  }
  TessOclImageJob job{static_cast<int32_t>(stage - kOldStages.begin()),
                      call->width,
                      call->height,
                      call->depth,
                      call->stride,
                      call->left,
                      call->top,
                      call->rect_width,
                      call->rect_height,
                      {},
                      0};
  std::copy_n(call->parameters, stage->size_count, job.sizes);
  if (static_cast<int>(call->parameter_count) > stage->size_count) {
    job.factor = static_cast<float>(call->parameters[stage->size_count]);
  }
  if (older.load()->accepts_image(&job) == 0) {
    return TESSOCL_LEFT;
  }
  std::array<void*, TESSOCL_IMAGE_RESULTS> results{};
  std::unique_ptr<char[]> unread;  // NOLINT(modernize-avoid-c-arrays): no stage has two such.
  for (size_t i = 0; i < call->result_count; ++i) {
    const int tile = job.stage == TESSOCL_TILED_OTSU && i == 1 ? job.sizes[0] : 1;
    const size_t words = (std::max(job.rect_width / tile, 1) * stage->result_depths[i] + 31) / 32;
    const size_t bytes = 4 * words * std::max(job.rect_height / tile, 1);
    if (const TessOclResult& result = call->results[i]; result.room != nullptr) {
      results[i] = result.room(result.context, bytes);
    } else {
      unread.reset(new (std::nothrow) char[bytes]);
      results[i] = unread.get();
    }
    if (results[i] == nullptr) {
      return TESSOCL_LEFT;
    }
  }
  return older.load()->run_image(&job, call->source, results.data()) != 0 ? TESSOCL_DONE
                                                                          : TESSOCL_LEFT;
}

// The lines of release 1.0.0 end before their noise.
void ReadAsShorterLines(TessOclModel* model, TessOclFullLine* lines, int32_t count,
                        uint32_t /*size*/) {
  std::vector<TessOclLine> plain;
  for (const TessOclFullLine* line = lines; line != lines + count; ++line) {
    if (line->noise == nullptr) {
      plain.push_back({line->pixels, line->levels, line->outputs, line->width, 0});
    }
  }
  older.load()->run_lines(model, plain.data(), static_cast<int32_t>(plain.size()));
  auto next = plain.begin();
  for (TessOclFullLine* line = lines; line != lines + count; ++line) {
    line->done = line->noise == nullptr ? next++->done : 0;
  }
}

}  // namespace

const TessOclTable* Completed(const TessOclTable& table) {
  if (table.size >= sizeof table) {
    return &table;
  }
  older = &table;
  auto* const copy = new TessOclTable{};
  copy->set_claim = [](auto /*claim*/) {};
  copy->set_hurry = [](int /*hurry*/) {};
  copy->count_host_time = [](const char* /*stage*/, double /*size*/, double /*milliseconds*/) {};
  copy->open_page = []() -> TessOclPage* { return nullptr; };
  copy->close_page = [](TessOclPage* /*page*/) {};
  copy->run_stage = RunAsImageJob;
  copy->open_network = [](const TessOclNetwork* network, uint32_t /*size*/,
                          uint32_t /*layer_size*/) { return older.load()->open_model(network); };
  copy->read_lines = ReadAsShorterLines;
  copy->open_native = [](const TessOclNetwork* /*network*/, uint32_t /*size*/,
                         uint32_t /*layer_size*/) -> TessOclModel* { return nullptr; };
  copy->open_trainer = [](const TessOclTraining* /*training*/) -> TessOclTrainer* {
    return nullptr;
  };
  copy->count_training = [](int /*on_device*/, double /*work*/, double /*milliseconds*/) {};
  std::memcpy(copy, &table, table.size);
  return copy;
}

}  // namespace tessocl::glue
