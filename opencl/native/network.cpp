// SPDX-License-Identifier: Apache-2.0

#include "native/network.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "native/packing.h"
#include "native/taps.h"
#include "network/ranks.h"
#include "runtime/bytes.h"

namespace tessocl::native {
namespace {

constexpr size_t kColumnLayer = 2;

// Where an LSTM reads and writes at its first step, and how far that moves with each.
struct Sequence {
  const uint8_t* input;
  ptrdiff_t input_stride;
  uint8_t* output;
  ptrdiff_t output_stride;  // With 0, only the last output is kept.
  size_t steps;
};

}  // namespace

// Up to kRows lines, the longest first. They have a row of values for each step, which one layer
// after the other replaces.
class Network::Batch {
 public:
  Batch(const Network& network, std::vector<NetworkLine*> lines)
      : network_(network),
        model_(*network.model_),
        routines_(network.set_.routines),
        value_bytes_(model_.integer() ? 1 : sizeof(float)),
        lines_(std::move(lines)),
        taps_(model_) {
    for (size_t index = kColumnLayer; index + 1 < model_.layers().size(); ++index) {
      stride_ =
          std::max(stride_, RoundUp(model_.layers()[index].rows * value_bytes_, 4 * kStretchWords));
    }
    size_t steps = 0;
    for (const NetworkLine* const line : lines_) {
      first_steps_.push_back(steps);
      steps += model_.Steps(line->width);
    }
    values_.resize((steps + kRows) * stride_);
  }

  void Run() {
    for (size_t line = 0; line < lines_.size(); ++line) {
      SummariseColumns(line);
    }
    for (size_t index = kColumnLayer + 1; index + 1 < model_.layers().size(); ++index) {
      RunAlongLines(index);
    }
    for (size_t line = 0; line < lines_.size(); ++line) {
      Classify(line);
      lines_[line]->done = 1;
    }
  }

 private:
  size_t Steps(size_t line) const { return model_.Steps(lines_[line]->width); }
  uint8_t* Row(size_t line, size_t step) { return &values_[(first_steps_[line] + step) * stride_]; }

  // The blocks of the same rows must come in their order.
  void MultiplyBlock(const Matrix& matrix, size_t block, const uint8_t* inputs, size_t stride,
                     size_t count, Floats* sums, size_t sums_stride) {
    stretches_.resize(std::max(stretches_.size(), matrix.words / kStretchWords));
    const Rows rows = {inputs, stride, count, stretches_.data()};
    if (block == 0 && !matrix.limits.empty()) {
      routines_.survey(rows, matrix.words, stretches_.data());
    }
    (model_.integer() ? routines_.multiply_bytes : routines_.multiply_floats)(matrix, block, rows,
                                                                              sums, sums_stride);
  }

  // The convolution, the max-pool and the column LSTM, on as little at a time as stays in the
  // cache.
  void SummariseColumns(size_t line) {
    const size_t height = model_.ColumnSteps();
    const size_t pool = static_cast<size_t>(model_.layers()[1].x) * model_.layers()[1].y;
    // Tanh never falls, so it may come after the pool. Floats serve integer models too.
    const DotRule& rule = RuleOf(model_.integer() && routines_.fuses ? DotOrder::kSequentialFused
                                                                     : model_.rounding().dot_order);
    const size_t block_bytes = kUnits * value_bytes_;
    const size_t stride = network_.filters_.size() * block_bytes;
    std::vector<uint8_t> features(kRows * height * stride);
    std::array<Floats, kRows> sums;
    for (size_t first = 0; first < Steps(line); first += kRows) {
      const size_t columns = std::min(kRows, Steps(line) - first);
      const Window* const windows = taps_.Cut(*lines_[line], first, columns);
      for (size_t position = 0; position < columns * height; position += kRows) {
        const size_t count = std::min(kRows, columns * height - position);
        uint8_t* outputs = &features[position * stride];
        for (const Filters& filters : network_.filters_) {
          routines_.convolve(filters, rule, windows + position * pool, pool, count, sums.data());
          routines_.tanh(network_.activations_, sums.data(), count, outputs, stride);
          outputs += block_bytes;
        }
      }
      sequences_.clear();
      for (size_t column = 0; column < columns; ++column) {
        sequences_.push_back({&features[column * height * stride], static_cast<ptrdiff_t>(stride),
                              Row(line, first + column), 0, height});
      }
      RunLstm(kColumnLayer);
    }
  }

  void RunAlongLines(size_t index) {
    const bool reversed = model_.layers()[index].kind == TESSOCL_REVERSED_LSTM;
    const ptrdiff_t stride = static_cast<ptrdiff_t>(stride_) * (reversed ? -1 : 1);
    sequences_.clear();
    for (size_t line = 0; line < lines_.size(); ++line) {
      uint8_t* const first = Row(line, reversed ? Steps(line) - 1 : 0);
      sequences_.push_back({first, stride, first, stride, Steps(line)});
    }
    RunLstm(index);
  }

  // The sequences take each step together, so that a weight is fetched once for all of them. A
  // step's row is its input and then the last output, since a float sum runs across both.
  void RunLstm(size_t index) {
    const TessOclLayer& layer = model_.layers()[index];
    const Matrix& matrix = network_.matrices_[index];
    const size_t input_bytes = (layer.columns - layer.rows) * value_bytes_;
    const size_t output_bytes = layer.rows * value_bytes_;
    const size_t block_bytes = kUnits * value_bytes_;
    const size_t stride = RoundUp(input_bytes + matrix.blocks * block_bytes, sizeof(Floats));
    rows_.assign(2 * kRows * stride, model_.integer() ? routines_.byte_offset : 0);
    cells_.assign(matrix.blocks * kRows, {});
    uint8_t* now = rows_.data();
    uint8_t* next = now + kRows * stride;
    std::array<Floats, 4 * kRows> gates;
    size_t count = sequences_.size();
    for (ptrdiff_t step = 0; count > 0; ++step) {
      for (size_t row = 0; row < count; ++row) {
        const Sequence& sequence = sequences_[row];
        std::memcpy(now + row * stride, sequence.input + step * sequence.input_stride, input_bytes);
      }
      for (size_t block = 0; block < matrix.blocks; ++block) {
        MultiplyBlock(matrix, block, now, stride, count, gates.data(), 4);
        routines_.advance(network_.activations_, gates.data(), &cells_[block * kRows], count,
                          next + input_bytes + block * block_bytes, stride);
      }
      for (size_t row = count; row-- > 0;) {
        const Sequence& sequence = sequences_[row];
        const bool last = static_cast<size_t>(step) + 1 == sequence.steps;
        if (last || sequence.output_stride != 0) {
          std::memcpy(sequence.output + step * sequence.output_stride,
                      next + row * stride + input_bytes, output_bytes);
        }
        count -= last ? 1 : 0;
      }
      std::swap(now, next);
    }
  }

  void Classify(size_t line) {
    const Matrix& matrix = network_.matrices_.back();
    const size_t outputs = model_.outputs();
    const size_t stride = matrix.blocks * 4;
    std::vector<Floats> sums(kRows * stride);
    for (size_t first = 0; first < Steps(line); first += kRows) {
      const size_t count = std::min(kRows, Steps(line) - first);
      for (size_t block = 0; block < matrix.blocks; ++block) {
        MultiplyBlock(matrix, block, Row(line, first), stride_, count, &sums[block * 4], stride);
      }
      if (!model_.rounding().host_softmax) {
        routines_.softmax(sums.data(), stride, count, outputs);
      }
      for (size_t row = 0; row < count; ++row) {
        DeliverStep(*lines_[line], first + row, sums[row * stride].data(), outputs);
      }
    }
  }

  const Network& network_;
  const Model& model_;
  const Routines& routines_;
  const size_t value_bytes_;
  const std::vector<NetworkLine*> lines_;
  std::vector<size_t> first_steps_;
  size_t stride_ = 0;
  std::vector<uint8_t> values_;

  Taps taps_;
  std::vector<Sequence> sequences_;
  std::vector<uint8_t> rows_;
  std::vector<Floats> cells_;
  std::vector<Stretch> stretches_;
};

Network::Network(ModelPtr model, const InstructionSet& set)
    : model_(std::move(model)),
      set_(set),
      activations_(PackActivations(*model_, set.routines)),
      filters_(PackFilters(*model_)),
      matrices_(model_->layers().size()) {
  for (size_t index = kColumnLayer; index < matrices_.size(); ++index) {
    matrices_[index] = PackMatrix(*model_, model_->layers()[index], set.routines);
  }
}

void Network::Run(NetworkLine* lines, size_t count) const {
  std::vector<NetworkLine*> taken;
  for (size_t i = 0; i < count; ++i) {
    if (model_->Takes(lines[i])) {
      taken.push_back(&lines[i]);
    }
  }
  std::sort(taken.begin(), taken.end(),
            [](const NetworkLine* a, const NetworkLine* b) { return a->width > b->width; });
  for (size_t first = 0; first < taken.size(); first += kRows) {
    NetworkLine** const begin = &taken[first];
    Batch(*this, {begin, begin + std::min(kRows, taken.size() - first)}).Run();
  }
}

}  // namespace tessocl::native
