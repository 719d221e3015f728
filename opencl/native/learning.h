// SPDX-License-Identifier: Apache-2.0
//
// The steps of training that compute, in vectors. training/twin.cpp says what each does.

#ifndef TESSOCL_NATIVE_LEARNING_H_
#define TESSOCL_NATIVE_LEARNING_H_

#include <algorithm>

#include "native/activations.h"

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {

HWY_INLINE FloatVector Clip(FloatVector x, float limit) {
  return hn::Clamp(x, hn::Set(kFloat, -limit), hn::Set(kFloat, limit));
}

template <bool kFused>
HWY_INLINE FloatVector TanhSlope(FloatVector y) {
  return MultiplyAdd<kFused>(hn::Neg(y), y, hn::Set(kFloat, 1));
}

HWY_INLINE FloatVector LogisticSlope(FloatVector y) {
  return hn::Mul(y, hn::Sub(hn::Set(kFloat, 1), y));
}

// The two may be the same place.
template <bool kFused, bool kLogistic>
HWY_INLINE void Activate(Lookups& lookups, const float* sums, size_t count, float* values) {
  for (size_t first = 0; first < count; first += Lookups::kCapacity) {
    const size_t end = std::min(first + Lookups::kCapacity, count);
    for (size_t at = first; at < end; at += kLanes) {
      lookups.Place(at - first, hn::Load(kFloat, sums + at), kLogistic);
    }
    lookups.Interpolate<kFused>(end - first);
    for (size_t at = first; at < end; at += kLanes) {
      const FloatVector sum = hn::Load(kFloat, sums + at);
      hn::Store(kLogistic ? lookups.Logistic(at - first, sum) : lookups.Tanh(at - first, sum),
                kFloat, values + at);
    }
  }
}

template <bool kFused>
void PoolAs(const Activations& activations, const training::Pool& pool, float* all) {
  const training::Pool step = pool;
  Lookups lookups(activations);
  const int rows = step.height / step.y;
  const int row_floats = step.width * step.features;
  for (int row = 0; row < rows; ++row) {
    float* const band = all + step.sums + row * step.y * row_floats;
    Activate<kFused, false>(lookups, band, step.y * row_floats, band);
    for (int column = 0; column < step.width / step.x; ++column) {
      const int position = column * rows + row;
      for (int feature = 0; feature < step.features; feature += kLanes) {
        FloatVector best = hn::Set(kFloat, -2);
        FloatVector winner = hn::Zero(kFloat);
        FloatVector number = hn::Zero(kFloat);
        for (int x = column * step.x; x < (column + 1) * step.x; ++x) {
          for (int y = 0; y < step.y; ++y) {
            const FloatVector value =
                hn::Load(kFloat, band + y * row_floats + x * step.features + feature);
            const auto better = hn::Gt(value, best);
            winner = hn::IfThenElse(better, number, winner);
            best = hn::IfThenElse(better, value, best);
            number = hn::Add(number, hn::Set(kFloat, 1));
          }
        }
        hn::Store(best, kFloat, all + RowAt(step.outputs, position) + feature);
        hn::Store(winner, kFloat, all + step.winners + position * step.features + feature);
      }
    }
  }
}

template <bool kFused>
void AdvanceCellsAs(const Activations& activations, const training::Advance& advance, float* all,
                    int sequence, int step) {
  const training::Lstm lstm = advance.lstm;
  const size_t padded = lstm.padded;
  const int row = sequence * lstm.steps + step;
  float* const gates = all + lstm.gates + 4 * padded * row;
  float* const cells = all + lstm.cells + padded * row;
  float* const squashed = all + lstm.squashed + padded * row;
  Lookups lookups(activations);
  Activate<kFused, false>(lookups, gates, padded, gates);
  Activate<kFused, true>(lookups, gates + padded, 3 * padded, gates + padded);
  for (size_t unit = 0; unit < padded; unit += kLanes) {
    const FloatVector before =
        step == 0 ? hn::Zero(kFloat) : hn::Load(kFloat, cells - padded + unit);
    const FloatVector kept = hn::Mul(before, hn::Load(kFloat, gates + 2 * padded + unit));
    hn::Store(Clip(MultiplyAdd<kFused>(hn::Load(kFloat, gates + unit),
                                       hn::Load(kFloat, gates + padded + unit), kept),
                   100),
              kFloat, cells + unit);
  }
  Activate<kFused, false>(lookups, cells, padded, squashed);
  float* const outputs = all + RowAt(advance.outputs, lstm.summary != 0 ? sequence : row);
  float* const next =
      step + 1 < lstm.steps ? all + RowAt(lstm.source, row + 1) + lstm.inputs : outputs;
  for (size_t unit = 0; unit < padded; unit += kLanes) {
    const FloatVector output =
        hn::Mul(hn::Load(kFloat, squashed + unit), hn::Load(kFloat, gates + 3 * padded + unit));
    hn::StoreU(output, kFloat, next + unit);
    hn::Store(output, kFloat, outputs + unit);
  }
}

template <bool kFused>
void RetraceCellsAs(const training::Retrace& retrace, float* all, int sequence, int step) {
  const training::Lstm lstm = retrace.lstm;
  const size_t padded = lstm.padded;
  const int row = sequence * lstm.steps + step;
  const bool last = step + 1 == lstm.steps;
  const float* const deltas = all + RowAt(retrace.deltas, lstm.summary != 0 ? sequence : row);
  const float* const feedback = all + retrace.feedback + 4 * padded * sequence;
  float* const carried = all + retrace.carried + padded * sequence;
  const FloatVector zero = hn::Zero(kFloat);
  for (size_t unit = 0; unit < padded; unit += kLanes) {
    FloatVector error = lstm.summary == 0 || last ? hn::Load(kFloat, deltas + unit) : zero;
    if (!last) {
      error = hn::Add(error, hn::Load(kFloat, feedback + unit));
    }
    float* const gates = all + lstm.gates + 4 * padded * row + unit;
    FloatVector opened[4];
    TESSOCL_EACH(gate, 4) {
      opened[gate] = hn::Load(kFloat, gates + gate * padded);
    }
    const FloatVector squashed = hn::Load(kFloat, all + lstm.squashed + padded * row + unit);
    const FloatVector cell_error =
        Clip(MultiplyAdd<kFused>(hn::Mul(TanhSlope<kFused>(squashed), opened[3]), error,
                                 last ? zero : hn::Load(kFloat, carried + unit)),
             4);
    hn::Store(hn::Mul(cell_error, opened[2]), kFloat, carried + unit);
    FloatVector errors[4] = {hn::Mul(hn::Mul(TanhSlope<kFused>(opened[0]), opened[1]), cell_error),
                             hn::Mul(hn::Mul(LogisticSlope(opened[1]), opened[0]), cell_error),
                             zero, hn::Mul(hn::Mul(squashed, LogisticSlope(opened[3])), error)};
    if (row != 0) {
      const FloatVector before = hn::Load(kFloat, all + lstm.cells + padded * (row - 1) + unit);
      errors[2] = hn::Mul(hn::Mul(LogisticSlope(opened[2]), before), cell_error);
    }
    TESSOCL_EACH(gate, 4) {
      hn::Store(Clip(errors[gate], 1), kFloat, gates + gate * padded);
    }
  }
}

template <bool kFused>
bool AdamAs(const training::Update& update, float* all) {
  constexpr hn::ScalableTag<double> kDouble;
  constexpr hn::Rebind<float, decltype(kDouble)> kHalf;
  const training::Update step = update;
  const size_t plane = step.plane;
  bool within = true;
  for (float* own = all + step.weights; own != all + step.weights + step.count; own += kLanes / 2) {
    const auto gradient = hn::Load(kHalf, own + 3 * plane);
    const auto fresh = hn::Mul(hn::Mul(hn::Set(kHalf, 1 - step.beta), gradient), gradient);
    const auto old = hn::Load(kHalf, own + 2 * plane);
    const auto square = MultiplyAdd<kFused>(old, hn::Set(kHalf, step.beta), fresh);
    const auto change =
        hn::Add(hn::Mul(hn::Load(kHalf, own + plane), hn::Set(kHalf, step.momentum)),
                hn::Mul(gradient, hn::Set(kHalf, step.rate)));
    const auto scale =
        hn::Add(hn::Sqrt(hn::PromoteTo(kDouble, square)), hn::Set(kDouble, step.epsilon));
    const auto weight =
        hn::DemoteTo(kHalf, hn::Add(hn::PromoteTo(kDouble, hn::Load(kHalf, own)),
                                    hn::Div(hn::PromoteTo(kDouble, change), scale)));
    hn::Store(weight, kHalf, own);
    hn::Store(change, kHalf, own + plane);
    hn::Store(square, kHalf, own + 2 * plane);
    within = hn::AllTrue(kHalf, hn::Le(hn::Abs(weight), hn::Set(kHalf, step.limit))) && within;
  }
  return within;
}

template <bool kFused>
constexpr Learning kLearning = {PoolAs<kFused>, AdvanceCellsAs<kFused>, RetraceCellsAs<kFused>,
                                AdamAs<kFused>};

}  // namespace tessocl::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TESSOCL_NATIVE_LEARNING_H_
