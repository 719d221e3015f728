// SPDX-License-Identifier: Apache-2.0
//
// Vector code for tanh, the logistic function and one step of an LSTM's cell. It interpolates in
// Tesseract's own tables, and so gives the same bits.
//
// One pass finds the places in a table, one fetches the entries and interpolates, and a third adds
// the signs. In a single loop, the chain of dependent instructions would be too long for the
// processor to overlap one iteration with the next.

#ifndef TESSOCL_NATIVE_ACTIVATIONS_H_
#define TESSOCL_NATIVE_ACTIVATIONS_H_

#include "native/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {

class Lookups {
 public:
  static constexpr size_t kCapacity = kRows * kBlock;

  explicit Lookups(const Activations& activations) : tables_(activations.tables.data()) {}

  // Notes which entries `x` needs, and how far it lies between them.
  HWY_INLINE void Place(size_t at, FloatVector x, bool logistic) {
    const FloatVector size = hn::Mul(hn::Abs(x), hn::Set(kFloat, 256));
    const FloatVector place =
        hn::IfThenElse(hn::Lt(size, hn::Set(kFloat, TESSOCL_ACTIVATION_TABLE_SIZE - 1)), size,
                       hn::Set(kFloat, TESSOCL_ACTIVATION_TABLE_SIZE));
    const FloatVector whole = hn::Trunc(place);
    // The sum has the index in its lowest bits.
    const FloatVector index =
        hn::Add(whole, hn::Set(kFloat, 0x1p23F + (logistic ? kTableStride : 0)));
    hn::Store(hn::BitCast(kInt, index), kInt, indices_ + at);
    hn::Store(hn::Sub(place, whole), kFloat, values_ + at);
  }

  // For the first `count` that were placed.
  template <bool kFused>
  HWY_INLINE void Interpolate(size_t count) {
    const float* const tables = tables_;
    for (size_t at = 0; at < count; at += kLanes) {
      const FloatVector even = Pairs(kFloat, tables, indices_ + at);
      const FloatVector odd = Pairs(kFloat, tables, indices_ + at + 1);
      const FloatVector low = hn::OddEven(hn::DupEven(odd), even);
      const FloatVector high = hn::OddEven(odd, hn::DupOdd(even));
      hn::Store(MultiplyAdd<kFused>(hn::Sub(high, low), hn::Load(kFloat, values_ + at), low),
                kFloat, values_ + at);
    }
  }

  // Afterwards, Tanh and Logistic in stock's functions.h.
  HWY_INLINE FloatVector Tanh(size_t at, FloatVector x) const {
    return hn::CopySignToAbs(hn::Load(kFloat, values_ + at), x);
  }

  HWY_INLINE FloatVector Logistic(size_t at, FloatVector x) const {
    const FloatVector upper = hn::Load(kFloat, values_ + at);
    return hn::IfNegativeThenElse(x, hn::Sub(hn::Set(kFloat, 1), upper), upper);
  }

 private:
  // Every other index's entry and the next one. Plain loads take half the time of a gather.
  template <typename Tag>
  static HWY_INLINE hn::Vec<Tag> Pairs(Tag tag, const float* tables, const int32_t* indices) {
    constexpr size_t kCount = hn::MaxLanes(Tag());
    if constexpr (kCount == 2) {
      return hn::LoadU(tag, tables + static_cast<uint16_t>(*indices));
    } else {
      return hn::Combine(tag, Pairs(hn::Half<Tag>(), tables, indices + kCount / 2),
                         Pairs(hn::Half<Tag>(), tables, indices));
    }
  }

  const float* tables_;
  alignas(64) int32_t indices_[kCapacity];
  alignas(64) float values_[kCapacity];
};

// The last pass of the tanh of `inputs`. Each result is multiplied by its factor, if there are any.
// Then it is NetworkIO::WriteTimeStepPart. No activation exceeds 1, so there is nothing to clip.
HWY_INLINE void HandOn(const Activations& activations, const Lookups& lookups, const float* inputs,
                       const float* factors, size_t rows, uint8_t* outputs, size_t stride) {
  constexpr hn::ScalableTag<uint32_t> kWord;
  constexpr hn::Rebind<uint8_t, decltype(kWord)> kByte;
  const bool integer = activations.integer;
  // The sum with a whole number has that number's byte in its lowest bits.
  const FloatVector shift =
      hn::Set(kFloat, 0x1.8p23F + static_cast<float>(activations.byte_offset));
  for (size_t first = 0; first < rows * kUnits; first += kUnits, outputs += stride) {
    TESSOCL_EACH(i, kUnits / kLanes) {
      const size_t at = first + i * kLanes;
      FloatVector y = lookups.Tanh(at, hn::Load(kFloat, inputs + at));
      if (factors != nullptr) {
        y = hn::Mul(y, hn::Load(kFloat, factors + at));
      }
      if (integer) {
        const FloatVector whole = hn::Trunc(
            hn::Add(hn::Mul(y, hn::Set(kFloat, 127)), hn::CopySignToAbs(hn::Set(kFloat, 0.5F), y)));
        hn::StoreU(hn::TruncateTo(kByte, hn::BitCast(kWord, hn::Add(whole, shift))), kByte,
                   outputs + i * kLanes);
      } else {
        hn::StoreU(y, kFloat, reinterpret_cast<float*>(outputs) + i * kLanes);
      }
    }
  }
}

template <bool kFused>
HWY_INLINE void HandOnTanh(const Activations& activations, Lookups& lookups, const float* inputs,
                           const float* factors, size_t rows, uint8_t* outputs, size_t stride) {
  for (size_t at = 0; at < rows * kUnits; at += kLanes) {
    lookups.Place(at, hn::Load(kFloat, inputs + at), false);
  }
  lookups.Interpolate<kFused>(rows * kUnits);
  HandOn(activations, lookups, inputs, factors, rows, outputs, stride);
}

template <bool kFused>
void TanhAs(const Activations& activations, const Floats* sums, size_t rows, uint8_t* outputs,
            size_t stride) {
  Lookups lookups(activations);
  HandOnTanh<kFused>(activations, lookups, Flat(sums), nullptr, rows, outputs, stride);
}

// One step of LSTM::Forward after the products.
template <bool kFused>
void AdvanceAs(const Activations& activations, const Floats* gates, Floats* cells, size_t rows,
               uint8_t* outputs, size_t stride) {
  Lookups lookups(activations);
  const float* const sums = Flat(gates);
  for (size_t first = 0; first < rows * kBlock; first += kBlock) {
    TESSOCL_EACH(i, kBlock / kLanes) {
      const size_t at = first + i * kLanes;
      lookups.Place(at, hn::Load(kFloat, sums + at), i * kLanes >= kUnits);
    }
  }
  lookups.Interpolate<kFused>(rows * kBlock);

  alignas(64) float output_gates[kRows * kUnits];
  for (size_t row = 0; row < rows; ++row) {
    TESSOCL_EACH(i, kUnits / kLanes) {
      FloatVector opened[4];
      TESSOCL_EACH(gate, 4) {
        const size_t at = row * kBlock + gate * kUnits + i * kLanes;
        const FloatVector sum = hn::Load(kFloat, sums + at);
        opened[gate] = gate == 0 ? lookups.Tanh(at, sum) : lookups.Logistic(at, sum);
      }
      const size_t unit = row * kUnits + i * kLanes;
      const FloatVector kept = hn::Mul(hn::Load(kFloat, Flat(cells) + unit), opened[2]);
      hn::Store(hn::Clamp(MultiplyAdd<kFused>(opened[0], opened[1], kept), hn::Set(kFloat, -100),
                          hn::Set(kFloat, 100)),
                kFloat, Flat(cells) + unit);
      hn::Store(opened[3], kFloat, output_gates + unit);
    }
  }
  HandOnTanh<kFused>(activations, lookups, Flat(cells), output_gates, rows, outputs, stride);
}

inline void Tanh(const Activations& activations, const Floats* sums, size_t rows, uint8_t* outputs,
                 size_t stride) {
  (activations.fused ? TanhAs<true> : TanhAs<false>)(activations, sums, rows, outputs, stride);
}

inline void Advance(const Activations& activations, const Floats* gates, Floats* cells, size_t rows,
                    uint8_t* outputs, size_t stride) {
  (activations.fused ? AdvanceAs<true> : AdvanceAs<false>)(activations, gates, cells, rows, outputs,
                                                           stride);
}

}  // namespace tessocl::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TESSOCL_NATIVE_ACTIVATIONS_H_
