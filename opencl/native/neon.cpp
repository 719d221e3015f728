// SPDX-License-Identifier: Apache-2.0
//
// The routines in NEON: plain, with its dot product, and with its product of small matrices.

#include "native/routines.h"

#ifdef TESSOCL_NATIVE_NEON
#define TESSOCL_TARGET HWY_NEON
#include "native/all_routines.h"

HWY_BEFORE_NAMESPACE();
namespace tessocl::native::HWY_NAMESPACE {
namespace {

// No value and no weight is -128, so a pair of products fits 16 bits.
struct PairedDot {
  static constexpr uint8_t kByteOffset = 0;
  static constexpr size_t kTileHeight = 4;

  static HWY_INLINE IntVector Add(IntVector sums, IntVector values, IntVector weights) {
    const int8x16_t a = vreinterpretq_s8_s32(values.raw);
    const int8x16_t b = vreinterpretq_s8_s32(weights.raw);
    const int16x8_t low = vmull_s8(vget_low_s8(a), vget_low_s8(b));
    return IntVector(vpadalq_s16(sums.raw, vpaddq_s16(low, vmull_high_s8(a, b))));
  }
};

// An instruction by its number: assemblers disagree on how to allow these in code for any ARMv8.
// The first three lines give each register's name its number.
template <uint32_t kInstruction>
HWY_INLINE IntVector Accumulate(IntVector sums, IntVector values, IntVector weights) {
  int32x4_t raw = sums.raw;
  asm(".irp "
      "n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
      ".set .Ltessocl_v\\n, \\n\n"
      ".endr\n"
      ".inst %c3 | .Ltessocl_%0 | (.Ltessocl_%1 << 5) | (.Ltessocl_%2 << 16)"
      : "+w"(raw)
      : "w"(values.raw), "w"(weights.raw), "i"(kInstruction));
  return IntVector(raw);
}
constexpr uint32_t kSdot = 0x4e809400;
constexpr uint32_t kSmmla = 0x4e80a400;

struct SignedDot {
  static constexpr uint8_t kByteOffset = 0;
  static constexpr size_t kTileHeight = 6;

  static HWY_INLINE IntVector Add(IntVector sums, IntVector values, IntVector weights) {
    return Accumulate<kSdot>(sums, values, weights);
  }
};

// SMMLA takes eight values of each of two rows, and eight weights of each of two outputs. The lower
// half of its sums is the first row's.
struct MatrixTile : ByteTile<SignedDot> {
  static constexpr size_t kWordsTogether = 2;

  template <size_t kHeight>
  static HWY_NOINLINE void Run(const TilePlace& given) {
    constexpr size_t kPairs = (kHeight + 1) / 2;
    const TilePlace place = given;
    IntVector sums[kPairs][2 * kTileVectors];
    TESSOCL_EACH(pair, kPairs) TESSOCL_EACH(vector, 2 * kTileVectors) {
      sums[pair][vector] = hn::Zero(kInt);
    }
    const float* line = place.panel + 2 * kPanel;
    for (size_t word = 0; word < place.matrix.words; word += 2, line += 2 * kPanel) {
      IntVector values[kPairs];
      TESSOCL_EACH(pair, kPairs) {
        const uint8_t* const first = place.inputs() + 2 * pair * place.rows.stride + 4 * word;
        values[pair] = IntVector(
            vreinterpretq_s32_u8(vcombine_u8(vld1_u8(first), vld1_u8(first + place.rows.stride))));
      }
      TESSOCL_EACH(vector, 2 * kTileVectors) {
        const IntVector weights = hn::BitCast(kInt, hn::Load(kFloat, line + vector * kLanes));
        TESSOCL_EACH(pair, kPairs) {
          sums[pair][vector] = Accumulate<kSmmla>(sums[pair][vector], values[pair], weights);
        }
        asm("" ::: "memory");  // Or GCC loads all weights first, and runs out of registers.
      }
    }
    IntSums<kHeight> by_rows;
    StartWithBiases(place, by_rows);
    TESSOCL_EACH(row, kHeight) {
      TESSOCL_EACH(vector, kTileVectors) {
        const IntVector left = sums[row / 2][2 * vector];
        const IntVector right = sums[row / 2][2 * vector + 1];
        by_rows[row][vector] =
            hn::Add(by_rows[row][vector], row % 2 == 0 ? hn::ConcatLowerLower(kInt, right, left)
                                                       : hn::ConcatUpperUpper(kInt, right, left));
      }
      StoreScaled(place, row, by_rows[row]);
    }
  }
};

}  // namespace
}  // namespace tessocl::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace tessocl::native {

Routines NeonRoutines() {
  return HWY_NAMESPACE::RoutinesWith<HWY_NAMESPACE::ByteTile<HWY_NAMESPACE::PairedDot>>();
}

Routines NeonDotRoutines() {
  return HWY_NAMESPACE::RoutinesWith<HWY_NAMESPACE::ByteTile<HWY_NAMESPACE::SignedDot>>();
}

Routines NeonMatrixRoutines() {
  return HWY_NAMESPACE::RoutinesWith<HWY_NAMESPACE::MatrixTile>();
}

}  // namespace tessocl::native
#endif
