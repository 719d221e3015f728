// SPDX-License-Identifier: Apache-2.0
//
// Tanh, the logistic function and the LSTM's cell, from stock's tables.
//
// One pass finds the places in a table, and the next one fetches the entries and interpolates.

#ifndef TESSOCL_NATIVE_ACTIVATIONS_H_
#define TESSOCL_NATIVE_ACTIVATIONS_H_

#include "native/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {

class Lookups {
 public:
  static constexpr size_t kCapacity = kRows * kBlock;

  explicit Lookups(const Activations& activations) : tables_(activations.tables.data()) {}

  // Notes which entries `x` needs. Returns how far it lies between them, with the sign of `x`.
  HWY_INLINE FloatVector Place(size_t at, FloatVector x, bool logistic) {
    const FloatVector size = hn::Mul(hn::Abs(x), hn::Set(kFloat, 256));
    const FloatVector place =
        hn::IfThenElse(hn::Lt(size, hn::Set(kFloat, TESSOCL_ACTIVATION_TABLE_SIZE - 1)), size,
                       hn::Set(kFloat, TESSOCL_ACTIVATION_TABLE_SIZE));
    const FloatVector whole = hn::Trunc(place);
    // The sum has the index in its lowest bits.
    const FloatVector index =
        hn::Add(whole, hn::Set(kFloat, 0x1p23F + (logistic ? kTableStride : 0)));
    hn::Store(hn::BitCast(kInt, index), kInt, indices_ + at);
    return hn::CopySignToAbs(hn::Sub(place, whole), x);
  }

  // Tanh and Logistic in stock's functions.h. `between` is what Place returned.
  template <bool kFused>
  HWY_INLINE FloatVector Tanh(size_t at, FloatVector between) const {
    return hn::CopySignToAbs(Interpolate<kFused>(at, between), between);
  }

  template <bool kFused>
  HWY_INLINE FloatVector Logistic(size_t at, FloatVector between) const {
    const FloatVector upper = Interpolate<kFused>(at, between);
    return hn::IfNegativeThenElse(between, hn::Sub(hn::Set(kFloat, 1), upper), upper);
  }

 private:
  // Each index's entry and the next one. Plain loads take half the time of a gather.
  template <typename Tag>
  HWY_INLINE hn::Vec<Tag> Pairs(Tag tag, const int32_t* indices) const {
    constexpr size_t kPairs = hn::MaxLanes(Tag()) / 2;
    if constexpr (kPairs == 1) {
      return hn::LoadU(tag, tables_ + static_cast<uint16_t>(*indices));
    } else {
      return hn::Combine(tag, Pairs(hn::Half<Tag>(), indices + kPairs / 2),
                         Pairs(hn::Half<Tag>(), indices));
    }
  }

  template <bool kFused>
  HWY_INLINE FloatVector Interpolate(size_t at, FloatVector between) const {
    const FloatVector first = Pairs(kFloat, indices_ + at);
    const FloatVector second = Pairs(kFloat, indices_ + at + kLanes / 2);
    const FloatVector low = hn::ConcatEven(kFloat, second, first);
    const FloatVector high = hn::ConcatOdd(kFloat, second, first);
    return MultiplyAdd<kFused>(hn::Sub(high, low), hn::Abs(between), low);
  }

  const float* tables_;
  alignas(64) int32_t indices_[kCapacity];
};

// NetworkIO::WriteTimeStepPart. No activation exceeds 1, so there is nothing to clip.
HWY_INLINE void HandOn(bool integer, uint8_t byte_offset, FloatVector x, uint8_t* row,
                       size_t unit) {
  if (!integer) {
    hn::StoreU(x, kFloat, reinterpret_cast<float*>(row) + unit);
    return;
  }
  constexpr hn::Rebind<int8_t, decltype(kInt)> kByte;
  const FloatVector away =
      hn::Add(hn::Mul(x, hn::Set(kFloat, 127)), hn::CopySignToAbs(hn::Set(kFloat, 0.5F), x));
  hn::StoreU(hn::Xor(hn::DemoteTo(kByte, hn::ConvertTo(kInt, away)),
                     hn::Set(kByte, static_cast<int8_t>(byte_offset))),
             kByte, reinterpret_cast<int8_t*>(row) + unit);
}

// The second pass of tanh. Each result is multiplied by its factor, if there are any.
template <bool kFused>
HWY_INLINE void FinishTanh(const Activations& activations, const Lookups& lookups,
                           const float* places, const float* factors, size_t rows, uint8_t* outputs,
                           size_t stride) {
  const bool integer = activations.integer;
  const uint8_t byte_offset = activations.byte_offset;
  for (size_t at = 0; at < rows * kUnits; at += kLanes) {
    FloatVector y = lookups.Tanh<kFused>(at, hn::Load(kFloat, places + at));
    if (factors != nullptr) {
      y = hn::Mul(y, hn::Load(kFloat, factors + at));
    }
    HandOn(integer, byte_offset, y, outputs + at / kUnits * stride, at % kUnits);
  }
}

template <bool kFused>
void TanhAs(const Activations& activations, Floats* sums, size_t rows, uint8_t* outputs,
            size_t stride) {
  Lookups lookups(activations);
  for (size_t at = 0; at < rows * kUnits; at += kLanes) {
    hn::Store(lookups.Place(at, hn::Load(kFloat, Flat(sums) + at), false), kFloat, Flat(sums) + at);
  }
  FinishTanh<kFused>(activations, lookups, Flat(sums), nullptr, rows, outputs, stride);
}

// One step of LSTM::Forward after the products.
template <bool kFused>
void AdvanceAs(const Activations& activations, Floats* gates, Floats* cells, size_t rows,
               uint8_t* outputs, size_t stride) {
  Lookups lookups(activations);
  float* const sums = Flat(gates);
  for (size_t first = 0; first < rows * kBlock; first += kBlock) {
    TESSOCL_EACH(i, kBlock / kLanes) {
      const size_t at = first + i * kLanes;
      hn::Store(lookups.Place(at, hn::Load(kFloat, sums + at), i * kLanes >= kUnits), kFloat,
                sums + at);
    }
  }

  alignas(64) float places[kRows * kUnits];
  alignas(64) float output_gates[kRows * kUnits];
  for (size_t unit = 0; unit < rows * kUnits; unit += kLanes) {
    FloatVector opened[4];
    TESSOCL_EACH(gate, 4) {
      const size_t at = unit / kUnits * kBlock + gate * kUnits + unit % kUnits;
      const FloatVector between = hn::Load(kFloat, sums + at);
      opened[gate] =
          gate == 0 ? lookups.Tanh<kFused>(at, between) : lookups.Logistic<kFused>(at, between);
    }
    const FloatVector kept = hn::Mul(hn::Load(kFloat, Flat(cells) + unit), opened[2]);
    const FloatVector cell = hn::Clamp(MultiplyAdd<kFused>(opened[0], opened[1], kept),
                                       hn::Set(kFloat, -100), hn::Set(kFloat, 100));
    hn::Store(cell, kFloat, Flat(cells) + unit);
    hn::Store(lookups.Place(unit, cell, false), kFloat, places + unit);
    hn::Store(opened[3], kFloat, output_gates + unit);
  }
  FinishTanh<kFused>(activations, lookups, places, output_gates, rows, outputs, stride);
}

inline void Tanh(const Activations& activations, Floats* sums, size_t rows, uint8_t* outputs,
                 size_t stride) {
  (activations.fused ? TanhAs<true> : TanhAs<false>)(activations, sums, rows, outputs, stride);
}

inline void Advance(const Activations& activations, Floats* gates, Floats* cells, size_t rows,
                    uint8_t* outputs, size_t stride) {
  (activations.fused ? AdvanceAs<true> : AdvanceAs<false>)(activations, gates, cells, rows, outputs,
                                                           stride);
}

}  // namespace tessocl::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TESSOCL_NATIVE_ACTIVATIONS_H_
