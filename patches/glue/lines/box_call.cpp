// SPDX-License-Identifier: Apache-2.0

#include "lines/box_call.h"

#include <chrono>

#include "lines/cut_lines.h"
#include "module/array_call.h"
#include "ocrblock.h"

namespace tessocl::glue {

bool BoxCall::Add(TextLine& line) {
  PageBox found;
  PageBox::Wanted() = &found;
  const bool was_cut = rules_.cut(&line) != nullptr;
  PageBox::Wanted() = nullptr;
  if (found.page == nullptr) {
    return !was_cut;  // If it was, this Tesseract lacks the hook.
  }
  if (!ModuleCuts(found.page)) {
    return false;
  }
  if (found.box.turns != 0) {
    const tesseract::FCOORD to_page = line.block->re_rotation();
    line.box.rotate(tesseract::FCOORD(to_page.x(), -to_page.y()));
  }
  page_ = found.page;
  boxes_.push_back(found.box);
  lines_.push_back(&line);
  return true;
}

bool BoxCall::Run(const TessOclTable& table, TessOclModel* model, int null_code, int place) {
  if (lines_.empty()) {
    return false;
  }
  // A caller who watches may have drawn on the page.
  const bool kept = place == TESSOCL_ON_DEVICE && !rules_.keep_cuttings;
  const uint32_t number = kept ? PageImages::OfThisThread().NumberOfOriginal(page_) : 0;
  const PageArrays page(page_);
  const int32_t null = null_code;
  const std::array<TessOclInput, 5> inputs = {
      page.shape(), page.pixels(number), ArrayIn("boxes", TESSOCL_INTS, boxes_),
      TessOclInput{"null", TESSOCL_INTS, &null, sizeof null, 0},
      TessOclInput{"doubt", TESSOCL_FLOATS, &rules_.invert_threshold, sizeof(float), 0}};
  std::vector<int32_t> passes;
  std::vector<TessOclResult> results = {ArrayOut("done", TESSOCL_INTS, passes)};
  for (TextLine* const line : lines_) {
    results.push_back(ArrayOut("ranks", TESSOCL_WORDS, line->ranks));
  }
  const TessOclCall call = {"network",
                            number != 0 ? PageImages::OfThisThread().handle() : nullptr,
                            model,
                            inputs.data(),
                            static_cast<uint32_t>(inputs.size()),
                            results.data(),
                            static_cast<uint32_t>(results.size()),
                            place,
                            ThreadHasDeadline()};
  const auto start = std::chrono::steady_clock::now();
  const bool ran = table.run(&call) == place && passes.size() == lines_.size();
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  bool any = false;
  for (size_t index = 0; index < lines_.size(); ++index) {
    TextLine& line = *lines_[index];
    if (!ran || passes[index] == 0 || line.ranks.empty()) {
      line.ranks = {};
      continue;
    }
    const LineBox& box = boxes_[index];
    const float factor = static_cast<float>(layers_.height()) /
                         static_cast<float>(box.turns % 2 == 0 ? box.height : box.width);
    line.scale = static_cast<float>(layers_.step()) / factor;
    line.cutting = rules_.keep_cuttings ? rules_.cut(&line) : nullptr;
    line.state = TextLine::State::kScored;
    line.CountWork(place,
                   layers_.weights() * passes[index] * static_cast<double>(line.ranks.size()),
                   time.count() / static_cast<double>(lines_.size()));
    any = true;
  }
  return any;
}

}  // namespace tessocl::glue
