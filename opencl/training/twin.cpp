// SPDX-License-Identifier: Apache-2.0

#include "training/twin.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "network/arithmetic.h"
#include "runtime/bytes.h"

namespace tessocl::training {

void Twin::Load(Bytes state) {
  state_floats_ = state.size / sizeof(float);
  arena_.resize(DivideUp(state_floats_, kPadding));
  std::memcpy(arena(), state.data, state.size);
}

std::vector<float> Twin::Run(const Job& job) {
  if (job.floats > arena_.size() * kPadding) {
    arena_.resize(DivideUp(state_floats_, kPadding));
    arena_.resize(DivideUp(job.floats + job.floats / 8, kPadding));
  }
  std::copy(job.input.begin(), job.input.end(), arena() + job.input_at);
  for (const Wave& wave : job.waves) {
    RunSteps(wave);
  }
  return {arena() + job.output_at, arena() + job.output_at + job.output_count};
}

void Twin::Save(MutableBytes state) {
  std::memcpy(state.data, arena(), state.size);
}

void Twin::RunSteps(const Wave& steps) {
  for (const Step& step : steps) {
    std::visit([this](const auto& known) { Do(known); }, step);
  }
}

void Twin::Do(const CutTaps& step) {
  const int width = step.width;
  const float* pixel = arena() + step.image;
  const float* noise = arena() + step.noise;
  float* taps = arena() + step.taps;
  for (int y = 0; y < step.height; ++y) {
    for (int x = 0; x < width; ++x, ++pixel) {
      for (int across = -1; across <= 1; ++across) {
        const bool inside = x + across >= 0 && x + across < width;
        *taps++ = inside && y > 0 ? pixel[across - width] : *noise++;
        *taps++ = inside ? pixel[across] : *noise++;
        *taps++ = inside && y + 1 < step.height ? pixel[across + width] : *noise++;
      }
    }
  }
}

void Twin::Do(const Multiply& step) {
  float* const all = arena();
  std::vector<float> left(step.depth);
  std::vector<float> right(step.depth);
  for (int row = 0; row < step.rows; ++row) {
    for (int column = 0; column < step.columns; ++column) {
      float sum = 0;
      for (int part = 0; part < step.parts; ++part) {
        for (int i = 0; i < step.depth; ++i) {
          const int term = part * step.part_depth + i;
          left[i] = all[RowAt(step.left, row) + term * step.left_step];
          right[i] = all[RowAt(step.right, term) + column];
        }
        const float product =
            Dot(model_->rounding().dot_order, left.data(), right.data(), step.depth);
        sum = step.parts == 1 ? product : sum + product;
      }
      all[RowAt(step.results, row) + column] =
          step.biased != 0 ? sum + all[RowAt(step.right, step.depth) + column] : sum;
    }
  }
}

// Maxpool::Forward keeps the first of equal values.
void Twin::Do(const Pool& step) {
  float* const all = arena();
  const int rows = step.height / step.y;
  for (int position = 0; position < step.width / step.x * rows; ++position) {
    const int corner = position % rows * step.y * step.width + position / rows * step.x;
    for (int feature = 0; feature < step.features; ++feature) {
      float& best = all[RowAt(step.outputs, position) + feature];
      for (int i = 0; i < step.x * step.y; ++i) {
        const int pixel = corner + i % step.y * step.width + i / step.y;
        const float value = Tanh(model_->network(), model_->rounding().fused,
                                 all[step.sums + pixel * step.features + feature]);
        if (i == 0 || value > best) {
          best = value;
          all[step.winners + position * step.features + feature] = static_cast<float>(i);
        }
      }
    }
  }
}

void Twin::Do(const Unpool& step) {
  const Pool& pool = step.pool;
  const bool fused = model_->rounding().fused;
  float* const all = arena();
  std::fill_n(all + pool.sums, pool.width * pool.height * pool.features, 0.0F);
  std::vector<int> offsets(static_cast<size_t>(pool.x) * pool.y);
  for (int i = 0; i < pool.x * pool.y; ++i) {
    offsets[i] = (i % pool.y * pool.width + i / pool.y) * pool.features;
  }
  const int rows = pool.height / pool.y;
  for (int position = 0; position < pool.width / pool.x * rows; ++position) {
    const int corner = position % rows * pool.y * pool.width + position / rows * pool.x;
    for (int feature = 0; feature < pool.features; ++feature) {
      const int at = position * pool.features + feature;
      const float value = all[RowAt(pool.outputs, position) + feature];
      const int winner = offsets[static_cast<int>(all[pool.winners + at])];
      all[pool.sums + corner * pool.features + winner + feature] =
          MultiplyAdd(fused, -value, value, 1) * all[step.deltas + at];
    }
  }
}

void Twin::AdvanceCell(const Advance& advance, int sequence, int step, int unit) {
  const Lstm& lstm = advance.lstm;
  const TessOclNetwork& network = model_->network();
  const bool fused = model_->rounding().fused;
  float* const all = arena();
  const int row = sequence * lstm.steps + step;
  std::array<float, 4> gates{};
  for (int gate = 0; gate < 4; ++gate) {
    float& sum = all[lstm.gates + (4 * row + gate) * lstm.padded + unit];
    gates[gate] = sum = (gate == 0 ? Tanh : Logistic)(network, fused, sum);
  }
  const int at = row * lstm.padded + unit;
  const float kept = (step == 0 ? 0 : all[lstm.cells + at - lstm.padded]) * gates[2];
  all[lstm.cells + at] = std::clamp(MultiplyAdd(fused, gates[0], gates[1], kept), -100.0F, 100.0F);
  all[lstm.squashed + at] = Tanh(network, fused, all[lstm.cells + at]);
  const float output = all[lstm.squashed + at] * gates[3];
  if (step + 1 < lstm.steps) {
    all[RowAt(lstm.source, row + 1) + lstm.inputs + unit] = output;
  }
  all[RowAt(advance.outputs, lstm.summary != 0 ? sequence : row) + unit] = output;
}

void Twin::Do(const Advance& step) {
  const Lstm& lstm = step.lstm;
  for (int sequence = 0; sequence < lstm.sequences; ++sequence) {
    std::fill_n(arena() + RowAt(lstm.source, sequence * lstm.steps) + lstm.inputs, lstm.padded,
                0.0F);
    for (int time = 0; time < lstm.steps; ++time) {
      Do(ProductOf(step, sequence, 1, time));
      for (int unit = 0; unit < lstm.padded; ++unit) {
        AdvanceCell(step, sequence, time, unit);
      }
    }
  }
}

// One step of LSTM::Backward. It takes a sequence's first cells to follow the last sequence's.
void Twin::RetraceCell(const Retrace& retrace, int sequence, int step, int unit) {
  const Lstm& lstm = retrace.lstm;
  const bool fused = model_->rounding().fused;
  float* const all = arena();
  const int row = sequence * lstm.steps + step;
  const bool last = step + 1 == lstm.steps;
  float error = 0;
  if (lstm.summary == 0 || last) {
    error = all[RowAt(retrace.deltas, lstm.summary != 0 ? sequence : row) + unit];
  }
  if (!last) {
    error += all[retrace.feedback + 4 * sequence * lstm.padded + unit];
  }
  const auto gate = [&](int which) -> float& {
    return all[lstm.gates + (4 * row + which) * lstm.padded + unit];
  };
  const auto slope = [](float logistic) { return logistic * (1 - logistic); };
  const auto tanh_slope = [fused](float tanh) { return MultiplyAdd(fused, -tanh, tanh, 1); };
  const int at = row * lstm.padded + unit;
  const float squashed = all[lstm.squashed + at];
  float& carried = all[retrace.carried + sequence * lstm.padded + unit];
  const float cell_error = std::clamp(
      MultiplyAdd(fused, tanh_slope(squashed) * gate(3), error, last ? 0 : carried), -4.0F, 4.0F);
  carried = cell_error * gate(2);
  const std::array<float, 4> errors = {
      tanh_slope(gate(0)) * gate(1) * cell_error, slope(gate(1)) * gate(0) * cell_error,
      row == 0 ? 0 : slope(gate(2)) * all[lstm.cells + at - lstm.padded] * cell_error,
      squashed * slope(gate(3)) * error};
  for (int which = 0; which < 4; ++which) {
    gate(which) = std::clamp(errors[which], -1.0F, 1.0F);
  }
}

void Twin::Do(const Retrace& step) {
  const Lstm& lstm = step.lstm;
  for (int sequence = 0; sequence < lstm.sequences; ++sequence) {
    for (int time = lstm.steps - 1; time >= 0; --time) {
      if (time + 1 < lstm.steps) {
        Do(ProductOf(step, sequence, 1, time));
      }
      for (int unit = 0; unit < lstm.padded; ++unit) {
        RetraceCell(step, sequence, time, unit);
      }
    }
  }
}

// In square tiles, so that both sides use whole cache lines.
void Twin::Do(const Transpose& step) {
  float* const all = arena();
  for (int top = 0; top < step.to.stride; top += kPadding) {
    std::array<Block, kPadding> tile{};
    for (int left = 0; left < step.columns; left += kPadding) {
      for (int row = 0; row < std::min(step.rows - top, kPadding); ++row) {
        tile[row] = arena_[(RowAt(step.from, top + row) + left) / kPadding];
      }
      for (int column = 0; column < kPadding; ++column) {
        float* const to = all + RowAt(step.to, left + column) + top;
#pragma GCC unroll 16
        for (int row = 0; row < kPadding; ++row) {
          to[row] = tile[row][column];
        }
      }
    }
  }
}

void Twin::Do(const SumRows& step) {
  const int blocks = step.columns / kPadding;
  Block* const sums = &arena_[step.to / kPadding];
  std::fill_n(sums, step.adding != 0 ? 0 : blocks, Block{});
  for (int row = 0; row < step.rows; ++row) {
    for (int block = 0; block < blocks; ++block) {
      const Block terms = arena_[RowAt(step.from, row) / kPadding + block];
      for (int i = 0; i < kPadding; ++i) {
        sums[block][i] += terms[i];
      }
    }
  }
}

// WeightMatrix::Update.
void Twin::Do(const Update& step) {
  float* const all = arena();
  for (int at = step.weights; at < step.weights + step.count; ++at) {
    float& weight = all[at];
    float& update = all[at + step.plane];
    float& square = all[at + 2 * step.plane];
    const float gradient = all[at + 3 * step.plane];
    if (step.adam != 0) {
      square = MultiplyAdd(model_->rounding().fused, square, step.beta,
                           (1 - step.beta) * gradient * gradient);
      update = update * step.momentum + gradient * step.rate;
      weight = static_cast<float>(weight + update / (std::sqrt(double{square}) + step.epsilon));
    } else {
      update += gradient * step.rate;
      weight = step.momentum > 0 ? weight + update : weight;
      update = step.momentum >= 0 ? update * step.momentum : update;
    }
    if (!(std::fabs(weight) <= step.limit)) {
      all[step.alarm] = 1;
    }
  }
}

}  // namespace tessocl::training
