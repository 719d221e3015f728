// SPDX-License-Identifier: Apache-2.0

#include "native/taps.h"

#include <algorithm>

#include "runtime/bytes.h"

namespace tessocl::native {

Taps::Taps(const Model& model)
    : model_(model),
      height_(model.network().height),
      pool_x_(model.layers()[1].x),
      pool_y_(model.layers()[1].y),
      rows_(model.ColumnSteps()),
      stride_(kRows * pool_x_ + 8),  // A pixel on each side, and whole words.
      levels_(height_ * stride_),
      edges_(9 * 2 * (height_ + kRows * pool_x_)),
      windows_(kRows * pool_x_ * height_) {}

void Taps::ReadLevels(const NetworkLine& line, size_t right) {
  const size_t row_words = DivideUp(line.width, 4);
  const size_t words = std::min(right / 4 + 1, row_words) - left_ / 4;
  const float* const levels = line.levels;
  for (size_t y = 0; y < height_; ++y) {
    const uint32_t* const pixels = line.pixels + y * row_words + left_ / 4;
    float* const row = &levels_[y * stride_];
    for (size_t i = 0; i < words; ++i) {
      const uint32_t word = pixels[i];
      row[4 * i] = levels[word >> 24];
      row[4 * i + 1] = levels[word >> 16 & 255];
      row[4 * i + 2] = levels[word >> 8 & 255];
      row[4 * i + 3] = levels[word & 255];
    }
  }
}

Window Taps::AtEdge(const NetworkLine& line, size_t x, size_t y, float* taps) const {
  const auto width = static_cast<size_t>(line.width);
  const float* noise = model_.NoiseOf(line) + DrawsBefore(x, y, width, height_);
  for (size_t column = 0; column < 3; ++column) {
    for (size_t row = 0; row < 3; ++row) {
      const size_t tap_x = x + column - 1;
      const size_t tap_y = y + row - 1;
      taps[3 * row + column] =
          tap_x < width && tap_y < height_ ? levels_[tap_y * stride_ + tap_x - left_] : *noise++;
    }
  }
  return {taps, 3};
}

const Window* Taps::Cut(const NetworkLine& line, size_t first, size_t steps) {
  const auto width = static_cast<size_t>(line.width);
  const size_t begin = first * pool_x_;
  const size_t end = begin + steps * pool_x_;
  left_ = begin == 0 ? 0 : (begin - 1) / 4 * 4;
  ReadLevels(line, end);
  const size_t height = rows_ * pool_y_;
  float* edge = edges_.data();
  for (size_t x = begin; x < end; ++x) {
    // The pool takes its windows in any order, so those of a row may follow each other.
    Window* const column = &windows_[(x - begin) / pool_x_ * pool_x_ * height + x % pool_x_];
    const size_t inner = x == 0 || x == width - 1 ? 0 : std::min(height, height_ - 1);
    const size_t pool_x = pool_x_;
    const size_t stride = stride_;
    for (size_t y = 1; y < inner; ++y) {
      column[y * pool_x] = {&levels_[(y - 1) * stride + x - 1 - left_], stride};
    }
    for (size_t y = 0; y < height; y = std::max(y + 1, inner), edge += 9) {
      column[y * pool_x] = AtEdge(line, x, y, edge);
    }
  }
  return windows_.data();
}

}  // namespace tessocl::native
