// SPDX-License-Identifier: Apache-2.0

#include "native/product.h"

#include <algorithm>
#include <cstring>

#include "native/packing.h"
#include "runtime/bytes.h"

namespace tessocl::native {
namespace {

using training::RowAt;

template <typename T>
T* Room(std::vector<T>& buffer, size_t count) {
  buffer.resize(std::max(buffer.size(), count));
  return buffer.data();
}

// The last tile overlaps the one before it, rather than being shorter.
int FirstRow(int tile, int height, int rows) {
  return std::min(tile * height, rows - height);
}

}  // namespace

void Product::Prepare(const training::Multiply& step) {
  shape_ = routines_.choose_tile(step.rows, step.columns);
  segments_.clear();
  terms_.clear();
  const std::vector<Segment> sum = PlanSum(rule_, step.depth);
  for (int part = 0; part < step.parts; ++part) {
    if (step.parts > 1) {
      // What came before waits on the stack. The first part is added to 0.
      segments_.push_back({0, 0, 0, part > 0 ? 1U : 0U, true, false});
    }
    for (Segment segment : sum) {
      segment.first += part * step.part_depth;
      const auto packed = static_cast<uint32_t>(terms_.size());
      for (uint32_t i = 0; i < segment.count; ++i) {
        terms_.push_back(static_cast<int>(segment.first + i * segment.stride));
      }
      if (step.left_step != 1) {
        segment.first = packed * shape_.height;
        segment.stride = shape_.height;
      }
      segments_.push_back(segment);
    }
  }
  segments_.back().pops += step.parts > 1 ? 1 : 0;
}

void Product::PackPanel(const training::Multiply& step, const float* all, int column,
                        float* panel) const {
  for (const int term : terms_) {
    const float* const line = all + RowAt(step.right, term) + column;
    for (int i = 0; i < shape_.width; i += kUnits, panel += kUnits) {
      std::memcpy(panel, line + i, sizeof(Floats));
    }
  }
}

// Neighbouring rows of such a matrix are neighbours in the arena.
void Product::PackLeft(const training::Multiply& step, const float* all) {
  const int height = shape_.height;
  const size_t tiles = DivideUp(step.rows, height);
  const size_t tile_floats = terms_.size() * height;
  float* next = Room(left_, tiles * tile_floats);
  for (const int term : terms_) {
    const float* const values = all + step.left.at + term * step.left_step;
    for (size_t tile = 0; tile < tiles; ++tile) {
      const float* const first = values + FirstRow(static_cast<int>(tile), height, step.rows);
      if (height == 1) {
        next[tile * tile_floats] = *first;
      } else {
        std::memcpy(next + tile * tile_floats, first, kTileHeight * sizeof(float));
      }
    }
    next += height;
  }
}

void Product::RunPanel(const training::Multiply& step, float* all, int column,
                       const float* panel) const {
  const int height = shape_.height;
  const bool packed = step.left_step != 1;
  const float* const biases =
      step.biased != 0 ? all + RowAt(step.right, step.depth) + column : nullptr;
  for (int tile = 0; tile * height < step.rows; ++tile) {
    const int row = FirstRow(tile, height, step.rows);
    shape_.run({packed ? &left_[tile * terms_.size() * height] : all + RowAt(step.left, row),
                step.left.stride, panel, biases, all + RowAt(step.results, row) + column,
                step.results.stride},
               segments_);
  }
}

void Product::Run(const training::Multiply& step, float* all) {
  Prepare(step);
  if (step.left_step != 1) {
    PackLeft(step, all);
  }
  float* const panel = Room(right_, terms_.size() * shape_.width / kUnits)->data();
  for (int column = 0; column < step.columns; column += shape_.width) {
    PackPanel(step, all, column, panel);
    RunPanel(step, all, column, panel);
  }
}

void Product::Keep(const training::Multiply& step, const float* all) {
  Prepare(step);
  float* const panels = Room(right_, terms_.size() * step.columns / kUnits)->data();
  for (int column = 0; column < step.columns; column += shape_.width) {
    PackPanel(step, all, column, panels + column * terms_.size());
  }
}

// Every other step starts with the panels that the cache still has.
void Product::RunKept(const training::Multiply& step, float* all) {
  backwards_ = !backwards_;
  for (int done = 0; done < step.columns; done += shape_.width) {
    const int column = backwards_ ? step.columns - shape_.width - done : done;
    RunPanel(step, all, column, right_[column * terms_.size() / kUnits].data());
  }
}

}  // namespace tessocl::native
