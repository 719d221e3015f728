// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "layout/projection.h"

#include <allheaders.h>

#include <cstring>

#include "base/pix_ptr.h"
#include "layout/blob_arrays.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

using tesseract::TBOX;

// Leptonica shrinks its window for a smaller image.
constexpr int kShortestSide = 5;

struct Measured {
  Pix* image = nullptr;
  std::vector<TessOclBox> boxes;
  std::vector<TessOclGradients> gradients;
  size_t next = 0;
};

thread_local BulkProjection* taker = nullptr;
thread_local Measured measured;

bool Project(Pix* image, int scale, int page_top, const std::vector<TessOclBox>& covers,
             Measured& boxes, int places) {
  const auto room = [](void* context, uint64_t bytes) -> void* {
    Pix* const pix = static_cast<Pix*>(context);
    return bytes == uint64_t{4} * pixGetWpl(pix) * pixGetHeight(pix) ? pixGetData(pix) : nullptr;
  };
  const std::array<TessOclProjection, 1> frame = {
      {{pixGetWidth(image), pixGetHeight(image), scale, page_top}}};
  return RunArrays("projection",
                   {ArrayIn("frame", TESSOCL_INTS, frame), ArrayIn("covers", TESSOCL_INTS, covers),
                    ArrayIn("boxes", TESSOCL_INTS, boxes.boxes)},
                   {{"image", TESSOCL_WORDS, room, image, 0},
                    ArrayOut("gradients", TESSOCL_INTS, boxes.gradients)},
                   places) &&
         boxes.gradients.size() == boxes.boxes.size();
}

// Piles of many heights, on an image that is mostly border.
bool SmoothsAsLeptonica() {
  constexpr int16_t kSide = 7;
  const PixPtr piles(pixCreate(kSide, kSide, 8));
  const PixPtr ours(pixCreate(kSide, kSide, 8));
  if (piles == nullptr || ours == nullptr) {
    return false;
  }
  std::vector<TessOclBox> covers;
  for (int i = 0; i < kSide * kSide; ++i) {
    const int height = i * i * 37 % 256;
    const auto x = static_cast<int16_t>(i % kSide * 2);
    const auto y = static_cast<int16_t>(2 * kSide - i / kSide * 2);
    pixSetPixel(piles.get(), i % kSide, i / kSide, height);
    covers.insert(covers.end(), height,
                  {x, static_cast<int16_t>(y - 1), static_cast<int16_t>(x + 1), y});
  }
  Measured none;
  l_int32 same = 0;
  return Project(ours.get(), 2, 2 * kSide, covers, none, TESSOCL_NATIVE) &&
         pixEqual(ours.get(), PixPtr(pixBlockconv(piles.get(), 1, 1)).get(), &same) == 0 &&
         same != 0;
}

}  // namespace

BulkProjection::BulkProjection() {
  measured = {};
  const bool wanted = StagesApply() && TESSOCL_SHORTCUT("hooks/grading").Take(SmoothsAsLeptonica);
  taker = wanted ? this : nullptr;
}

BulkProjection::~BulkProjection() {
  taker = nullptr;
}

bool BulkProjection::Takes(const TBOX& cover) {
  if (taker != nullptr) {
    taker->covers_.push_back(cover);
  }
  return taker != nullptr;
}

bool BulkProjection::Draw(Pix* image, int scale, int page_top, tesseract::TO_BLOCK* block) {
  if (std::exchange(taker, nullptr) == nullptr || image == nullptr ||
      std::min(pixGetWidth(image), pixGetHeight(image)) < kShortestSide) {
    return false;
  }
  std::vector<TessOclBox> covers;
  covers.reserve(covers_.size());
  for (const TBOX& cover : covers_) {
    covers.push_back(RecordOf(cover));
  }
  AddBoxes(&block->blobs, measured.boxes);
  AddBoxes(&block->small_blobs, measured.boxes);
  if (!Project(image, scale, page_top, covers, measured, PlacesFor(covers.size()))) {
    pixClearAll(image);
    return false;
  }
  measured.image = image;
  return true;
}

bool BulkProjection::NextGradients(Pix* image, const TBOX& box, int* top, int* bottom) {
  Measured& own = measured;
  const TessOclBox record = RecordOf(box);
  if (own.image != image || own.next >= own.boxes.size() ||
      std::memcmp(&record, &own.boxes[own.next], sizeof record) != 0) {
    return false;
  }
  *top = own.gradients[own.next].top;
  *bottom = own.gradients[own.next].bottom;
  if (++own.next == own.boxes.size()) {
    own = {};
  }
  return true;
}

int SumOfPixels(const uint32_t* row, int first, int end) {
  const auto sum_of = [](uint32_t word) {
    return static_cast<int>(((word & 0xff00ff) + (word >> 8 & 0xff00ff)) * 0x10001 >> 16);
  };
  const auto before = [&](int x) { return sum_of(row[x / 4] & ~(~0U >> x % 4 * 8)); };
  int sum = before(end) - before(first);
  for (int word = first / 4; word < end / 4; ++word) {
    sum += sum_of(row[word]);
  }
  return sum;
}

}  // namespace tessocl::glue
