// SPDX-License-Identifier: Apache-2.0
//
// The thresholded page as the stages of layout analysis read it, and helpers for its pixels. In a
// call, "shape" has the page's width and height, and "pixels" its rows in Leptonica's layout: 32
// pixels to a word, the leftmost in the highest bit. A `column` here counts words, not pixels.

#ifndef TESSOCL_LAYOUT_BINARY_PAGE_H_
#define TESSOCL_LAYOUT_BINARY_PAGE_H_

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "stages/array_stage.h"
#include "tessocl/page_model.h"

namespace tessocl::shapes {

using Box = TessOclRect;

constexpr uint32_t kAllPixels = ~uint32_t{0};
constexpr uint32_t kLeftPixel = uint32_t{1} << 31;

// Without a special instruction in the target, the compiler would call a function for this.
constexpr int CountBits(uint64_t bits) {
  bits -= bits >> 1 & 0x5555555555555555;
  bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
  return static_cast<int>(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

inline bool IsBlank(const uint32_t* words, size_t count) {
  return *words == 0 && std::memcmp(words, words + 1, 4 * (count - 1)) == 0;
}

// The pixels of a word's column that lie in [left, right). There must be some.
constexpr uint32_t PixelsWithin(int column, int left, int right) {
  return kAllPixels >> std::max(left - 32 * column, 0) &
         kAllPixels << std::max(32 * column + 32 - right, 0);
}

struct Extent {
  int words() const { return (width + 31) / 32; }
  size_t size() const { return static_cast<size_t>(words()) * height; }
  Box box() const { return {0, 0, width, height}; }
  Box Clip(const Box& box) const {
    return {std::max(box.left, 0), std::max(box.top, 0), std::min(box.right, width),
            std::min(box.bottom, height)};
  }

  int width;
  int height;
};

// Calls visit(column, row, pixels) for the words of a box within the image, in raster order.
template <typename Visit>
void ForEachWordOf(const Box& box, const Visit& visit) {
  for (int row = box.top; row < box.bottom && box.left < box.right; ++row) {
    for (int column = box.left / 32; 32 * column < box.right; ++column) {
      visit(column, row, PixelsWithin(column, box.left, box.right));
    }
  }
}

// Throws Declined beyond the interface's limit.
Extent ExtentOf(const Call& call);

class BinaryPage : public Extent {
 public:
  BinaryPage(Extent extent, const void* pixels)
      : Extent(extent),
        pixels_(static_cast<const uint32_t*>(pixels)),
        words_(words()),
        last_pixels_(PixelsWithin(words_ - 1, 0, width)) {}
  explicit BinaryPage(const Call& call)
      : BinaryPage(ExtentOf(call),
                   call.Get("pixels", TESSOCL_WORDS, 4 * ExtentOf(call).size()).data) {}

  // The padding of its last word may hold any bits.
  const uint32_t* Row(int row) const { return pixels_ + static_cast<size_t>(row) * words_; }
  // Outside the page all is white.
  uint32_t Get(int column, int row) const {
    if (column < 0 || column >= words_ || row < 0 || row >= height) {
      return 0;
    }
    return Row(row)[column] & (column == words_ - 1 ? last_pixels_ : kAllPixels);
  }

 private:
  const uint32_t* pixels_;
  int words_;
  uint32_t last_pixels_;
};

// An image that owns its words.
struct Plane : Extent {
  explicit Plane(Extent extent) : Extent(extent), pixels(size()) {}
  BinaryPage View() const { return {*this, pixels.data()}; }
  uint32_t* Row(int row) { return &pixels[static_cast<size_t>(row) * words()]; }

  std::vector<uint32_t> pixels;
};

// An input of records.
template <typename Record>
std::vector<Record> RecordsOf(const Call& call, const char* name, int32_t type) {
  const Input& input = call.Get(name, type);
  Require(input.bytes % sizeof(Record) == 0, "an array of the call ends within a record");
  const auto* const first = static_cast<const Record*>(input.data);
  return {first, first + input.bytes / sizeof(Record)};
}

template <typename Record>
void Deliver(Call& call, const char* name, int32_t type, const std::vector<Record>& records) {
  if (void* const room = call.Make(name, type, BytesOf(records).size); room && !records.empty()) {
    std::memcpy(room, records.data(), BytesOf(records).size);
  }
}

// Adds a page of frames, blots, rules and noise to a sample.
Extent AddSamplePage(StageSample& sample, uint32_t seed, SamplePurpose purpose);

}  // namespace tessocl::shapes

#endif  // TESSOCL_LAYOUT_BINARY_PAGE_H_
