// SPDX-License-Identifier: Apache-2.0
//
// An outline runs between the pixels with black on its left, and black pixels that touch at a
// corner belong together. It begins at its first corner in raster order. Tesseract's scan finishes
// it at its last, which gives the outlines' order. A corner has the number of the pixel to its
// lower right.

#ifdef HAVE_CONFIG_H
#include "config_auto.h"
#endif

#include <allheaders.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "base/pix_ptr.h"
#include "crakedge.h"
#include "helpers.h"
#include "layout/outlines_hook.h"

namespace tessocl::glue {
namespace {

using tesseract::C_OUTLINE;
using tesseract::ICOORD;

// Tesseract's chain codes.
enum Heading : uint8_t { kLeft, kDown, kRight, kUp };
constexpr int kMargin = 32;

bool IsRectangle(tesseract::PDBLK* block, ICOORD low, ICOORD high) {
  if (block->poly_block() != nullptr || low.x() < 0 || low.y() < 0 || high.x() <= low.x() ||
      high.y() <= low.y()) {
    return false;
  }
  tesseract::BLOCK_LINE_IT lines(block);
  for (int y = high.y() - 1; y >= low.y(); --y) {
    tesseract::TDimension length = 0;
    const int start = lines.get_line(static_cast<tesseract::TDimension>(y), length);
    if (start > low.x() || start + length < high.x()) {
      return false;
    }
  }
  return true;
}

class Tracer {
 public:
  // The image has a white margin, and `origin` is where its first corner lies on the page.
  Tracer(Pix* image, int origin_x, int origin_y, int shortest)
      : words_(pixGetData(image)),
        row_words_(pixGetWpl(image)),
        rows_(pixGetHeight(image)),
        origin_x_(origin_x),
        origin_y_(origin_y),
        shortest_(shortest),
        passed_(row_words_ * rows_),
        chain_(std::min<size_t>(C_OUTLINE::kMaxOutlineLength, 64 * passed_.size()) + 1) {
    for (size_t i = 0; i + 1 < chain_.size(); ++i) {
      chain_[i].next = &chain_[i + 1];
    }
    const auto row = static_cast<int>(32 * row_words_);
    const std::array<int, 4> moves = {-1, row, 1, -row};
    // In raster order, the pixels at a corner count 8, 4, 2 and 1.
    constexpr std::array<int, 4> kOnLeft = {2, 1, 4, 8};
    for (int pixels = 0; pixels < 16; ++pixels) {
      for (int heading = 0; heading < 4; ++heading) {
        const int right_turn = (heading + 3) % 4;
        const int next = (pixels & kOnLeft[right_turn]) != 0 ? right_turn
                         : (pixels & kOnLeft[heading]) != 0  ? heading
                                                             : (heading + 1) % 4;
        const bool could_begin =
            (heading == kLeft && next == kDown) || (heading == kUp && next == kRight);
        turns_[4 * pixels + heading] = {moves[next],
                                        static_cast<int8_t>(next % 2 == 0 ? next - 1 : 0),
                                        static_cast<uint8_t>(next), could_begin};
      }
    }
  }

  void Run(tesseract::C_OUTLINE_IT* outlines) {
    for (size_t word = row_words_ + 1; word < passed_.size(); ++word) {
      const uint32_t here = words_[word];
      const uint32_t above = words_[word - row_words_];
      const uint32_t left = words_[word - 1] << 31 | here >> 1;
      const uint32_t above_left = words_[word - row_words_ - 1] << 31 | above >> 1;
      const uint32_t corners = (here & ~(left | above | above_left)) | (~here & left & above);
      while ((corners & ~passed_[word]) != 0) {
        const int bit = tesseract::CountLeadingZeros(corners & ~passed_[word]);
        Trace(32 * word + bit, (here << bit >> 31) != 0 ? kLeft : kUp);
      }
    }
    std::sort(found_.begin(), found_.end(),
              [](const auto& a, const auto& b) { return a.first < b.first; });
    for (auto& [last, outline] : found_) {
      outlines->add_after_then_move(outline.release());
    }
  }

 private:
  struct Turn {
    int move;
    int8_t across;
    uint8_t heading;
    bool could_begin;
  };

  // The pixel before `at`, and that one.
  static unsigned TwoPixels(const uint32_t* words, size_t at) {
    return (uint64_t{words[at / 32 - 1]} << 32 | words[at / 32]) >> (31 - at % 32) & 3;
  }

  void Trace(size_t first, unsigned heading) {
    const size_t row = 32 * row_words_;
    const size_t most = chain_.size() - 1;
    const int first_x = static_cast<int>(first % row) + origin_x_;
    size_t at = first;
    size_t last = first;
    size_t length = 0;
    int x = first_x;
    int left = x;
    int right = x;
    const uint32_t* const words = words_;
    const uint32_t* const words_above = words_ - row_words_;
    uint32_t* const passed = passed_.data();
    tesseract::CRACKEDGE* const chain = chain_.data();
    do {
      const Turn turn =
          turns_[16 * TwoPixels(words_above, at) + 4 * TwoPixels(words, at) + heading];
      passed[at / 32] |= static_cast<uint32_t>(turn.could_begin) << (31 - at % 32);
      heading = turn.heading;
      chain[std::min(length++, most)].stepdir = static_cast<int8_t>(heading);
      at += turn.move;
      x += turn.across;
      left = std::min(left, x);
      right = std::max(right, x);
      last = std::max(last, at);
    } while (at != first);
    if (length < shortest_ || length > most) {
      return;
    }
    const auto point = [&](int page_x, size_t corner) {
      return ICOORD(static_cast<tesseract::TDimension>(page_x),
                    static_cast<tesseract::TDimension>(origin_y_ - static_cast<int>(corner / row)));
    };
    chain->pos = point(first_x, first);
    found_.emplace_back(last,
                        std::make_unique<C_OUTLINE>(chain, point(left, last), point(right, first),
                                                    static_cast<int16_t>(length)));
  }

  const uint32_t* const words_;
  const size_t row_words_;
  const size_t rows_;
  const int origin_x_;
  const int origin_y_;
  const size_t shortest_;
  std::array<Turn, 64> turns_{};
  std::vector<uint32_t> passed_;             // The corners at which no new outline can begin.
  std::vector<tesseract::CRACKEDGE> chain_;  // As C_OUTLINE wants its steps.
  std::vector<std::pair<size_t, std::unique_ptr<C_OUTLINE>>> found_;
};

}  // namespace

bool TraceOutlines(Pix* image, tesseract::PDBLK* block, tesseract::C_OUTLINE_IT* outlines) {
  ICOORD low;
  ICOORD high;
  block->bounding_box(low, high);
  if (pixGetDepth(image) != 1 || !IsRectangle(block, low, high)) {
    return false;
  }
  const int width = high.x() - low.x();
  const int height = high.y() - low.y();
  const PixPtr framed(pixCreate(kMargin + width + 1, height + 2, 1));
  if (!framed) {
    return false;
  }
  pixRasterop(framed.get(), kMargin, 1, width, height, PIX_SRC, image, low.x(),
              pixGetHeight(image) - high.y());
  constexpr int kShortest = 8;  // MINEDGELENGTH
  Tracer(framed.get(), low.x() - kMargin, high.y() + 1, kShortest).Run(outlines);
  return true;
}

}  // namespace tessocl::glue
