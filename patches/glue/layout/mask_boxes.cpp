// SPDX-License-Identifier: Apache-2.0

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include "layout/mask_boxes.h"

#include <allheaders.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "image.h"
#include "imagefind.h"
#include "register/shortcut.h"

namespace tessocl::glue {
namespace {

using tesseract::TBOX;

// A block is one word wide.
constexpr int kWord = 32;
constexpr int kBlockRows = 8;

thread_local const MaskSummary* current = nullptr;

// The ends are excluded.
bool Scan(Pix* mask, int left, int top, int right, int bottom) {
  const int last = (right - 1) / kWord - left / kWord;
  l_uint32 first_bits = ~0U >> left % kWord;
  l_uint32 last_bits = ~0U << (kWord - 1 - (right - 1) % kWord);
  if (last == 0) {
    first_bits = last_bits &= first_bits;
  }
  const size_t stride = pixGetWpl(mask);
  const l_uint32* words = pixGetData(mask) + top * stride + left / kWord;
  for (int y = top; y < bottom; ++y, words += stride) {
    l_uint32 bits = (words[0] & first_bits) | (words[last] & last_bits);
    for (int i = 1; i < last; ++i) {
      bits |= words[i];
    }
    if (bits != 0) {
      return true;
    }
  }
  return false;
}

}  // namespace

MaskSummary::MaskSummary(Pix* mask) : mask_(mask) {
  if (mask == nullptr || pixGetDepth(mask) != 1 || !TESSOCL_SHORTCUT("hooks/partitions").On()) {
    return;
  }
  width_ = pixGetWidth(mask);
  height_ = pixGetHeight(mask);
  const size_t words = pixGetWpl(mask);
  stride_ = static_cast<int>(words) + 1;
  sums_.resize(static_cast<size_t>(stride_) * ((height_ + kBlockRows - 1) / kBlockRows + 1));
  int32_t* sums = &sums_[stride_ + 1];
  for (int y = 0; y < height_; y += kBlockRows, sums += stride_) {
    std::array<const l_uint32*, kBlockRows> rows{};
    for (int row = 0; row < kBlockRows; ++row) {
      rows[row] = pixGetData(mask) + std::min(y + row, height_ - 1) * words;
    }
    int32_t in_row = 0;
    for (int word = 0; word < stride_ - 1; ++word) {
      in_row += std::apply([&](auto... row) { return (row[word] | ...); }, rows) != 0 ? 1 : 0;
      sums[word] = sums[word - stride_] + in_row;
    }
  }
  current = this;
}

MaskSummary::~MaskSummary() {
  current = nullptr;
}

int MaskSummary::BlocksWithPixels(int left, int top, int right, int bottom) const {
  const int32_t* const above = &sums_[static_cast<size_t>(top) * stride_];
  const int32_t* const below = &sums_[static_cast<size_t>(bottom) * stride_];
  return left < right && top < bottom ? below[right] - below[left] - above[right] + above[left] : 0;
}

bool MaskSummary::AnyPixel(Pix* mask, int left, int top, int width, int height) {
  const MaskSummary* const summary =
      current != nullptr && current->mask_ == mask ? current : nullptr;
  const int right =
      std::min(left + width, summary != nullptr ? summary->width_ : pixGetWidth(mask));
  const int bottom =
      std::min(top + height, summary != nullptr ? summary->height_ : pixGetHeight(mask));
  left = std::max(left, 0);
  top = std::max(top, 0);
  if (left >= right || top >= bottom) {
    return false;
  }
  if (summary == nullptr) {
    return Scan(mask, left, top, right, bottom);
  }
  // First the blocks that the box touches, then those that it contains.
  const auto up = [](int place, int block) { return (place + block - 1) / block; };
  return summary->BlocksWithPixels(left / kWord, top / kBlockRows, up(right, kWord),
                                   up(bottom, kBlockRows)) > 0 &&
         (summary->BlocksWithPixels(up(left, kWord), up(top, kBlockRows), right / kWord,
                                    bottom / kBlockRows) > 0 ||
          Scan(mask, left, top, right, bottom));
}

bool AnyPixelIn(const TBOX& box, const TBOX& page, const tesseract::FCOORD& rotation, Pix* mask) {
  TBOX part(std::max(box.left(), page.left()), std::max(box.bottom(), page.bottom()),
            std::min(box.right(), page.right()), std::min(box.top(), page.top()));
  TBOX whole = page;
  if (!part.null_box() && (rotation.x() != 1 || rotation.y() != 0)) {
    part.rotate(rotation);
    whole.rotate(rotation);
  }
  if (part.null_box() || mask == nullptr || !TESSOCL_SHORTCUT("hooks/partitions").Take()) {
    return tesseract::ImageFind::CountPixelsInRotatedBox(box, page, rotation, mask) > 0;
  }
  return MaskSummary::AnyPixel(mask, part.left() - whole.left(), whole.top() - part.top(),
                               part.width(), part.height());
}

bool IsKnownBlank(const TBOX& box, Pix* mask) {
  const int height = pixGetHeight(mask);
  return !box.null_box() && box.left() >= 0 && box.right() <= pixGetWidth(mask) &&
         box.bottom() >= 0 && box.top() <= height && TESSOCL_SHORTCUT("hooks/partitions").Take() &&
         !MaskSummary::AnyPixel(mask, box.left(), height - box.top(), box.width(), box.height());
}

}  // namespace tessocl::glue
