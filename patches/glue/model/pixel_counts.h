// SPDX-License-Identifier: Apache-2.0
//
// Counts the black pixels in a row or a column of a 1-bit image, 32 pixels at a time.
// hooks/pictures.patch uses it where Tesseract's finder of pictures counts them one by one.

#ifndef TESSOCL_GLUE_MODEL_PIXEL_COUNTS_H_
#define TESSOCL_GLUE_MODEL_PIXEL_COUNTS_H_

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>

namespace tessocl::glue {

// The pixels of a row's word that lie in [left, right). There must be some.
inline uint32_t PixelsWithin(int word, int left, int right) {
  return ~uint32_t{0} >> std::max(left - 32 * word, 0) & ~uint32_t{0}
                                                             << std::max(32 * word + 32 - right, 0);
}

inline int CountInRow(const uint32_t* row, int left, int right) {
  size_t count = 0;
  for (int word = left / 32; 32 * word < right && left < right; ++word) {
    if (row[word] != 0) {
      count += std::bitset<32>(row[word] & PixelsWithin(word, left, right)).count();
    }
  }
  return static_cast<int>(count);
}

// It counts the 32 columns of a word together, and keeps them for the next question.
class ColumnCounts {
 public:
  ColumnCounts(const uint32_t* words, int stride, int top, int bottom)
      : words_(words), stride_(stride), top_(top), bottom_(bottom) {}

  int At(int x) {
    if (x / 32 != word_) {
      word_ = x / 32;
      digits_ = {};
      for (int row = top_; row < bottom_; ++row) {
        uint32_t* digit = digits_.data();
        for (uint32_t carry = words_[row * stride_ + word_]; carry != 0; ++digit) {
          *digit ^= carry;
          carry &= ~*digit;
        }
      }
    }
    int count = 0;
    for (size_t place = 0; place < digits_.size(); ++place) {
      count |= static_cast<int>(digits_[place] << x % 32 >> 31 << place);
    }
    return count;
  }

 private:
  const uint32_t* words_;
  ptrdiff_t stride_;
  int top_;
  int bottom_;
  int word_ = -1;
  std::array<uint32_t, 31> digits_{};  // The counts in binary, with a word for each place.
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_MODEL_PIXEL_COUNTS_H_
