// SPDX-License-Identifier: Apache-2.0
//
// The types and the activation functions that the network's kernels share. There is no kernel here.
//
// A work-item computes a block of LANES units of a layer: 1 on a GPU, and 16 on a CPU, where a
// work-group has only one work-item. A layer's outputs are rows of words. A word holds four int8
// values if INTEGER is defined, and else one float.
//
// A model is one buffer. It starts with the two activation tables, and each layer has an offset in
// words; see network/weights.h.

// Wide vectors are passed differently with AVX-512, which matters only between libraries.
#ifdef __x86_64__
#pragma clang diagnostic ignored "-Wpsabi"
#endif

#define INLINE static inline __attribute__((always_inline))

#if LANES == 1
typedef float real;
typedef int whole;
#define to_real convert_float
#define to_whole convert_int
#define to_bytes convert_char
#define as_real as_float
#define load_block(block, values) ((values)[block])
#define store_block(lanes, block, values) ((values)[block] = (lanes))
#define synchronise() barrier(CLK_LOCAL_MEM_FENCE)
#else
typedef float16 real;
typedef int16 whole;
#define to_real convert_float16
#define to_whole convert_int16
#define to_bytes convert_char16
#define as_real as_float16
#define load_block vload16
#define store_block vstore16
#define synchronise()
#endif

#ifdef INTEGER
typedef char value;
typedef int word;
typedef whole term;
// NetworkIO::WriteTimeStepPart. No activation exceeds 1, so there is nothing to clip.
#define to_values(x) to_bytes(to_whole((x)*127.0f + ((x) < 0.0f ? (real)(-0.5f) : (real)(0.5f))))
#else
typedef float value;
typedef float word;
typedef real term;
#define to_values(x) (x)
#endif

// Each rounds as the caller does in that place; see DotRule and HostRounding in network/model.h.
#define unfused(a, b, c) ((a) * (b) + (c))
#ifdef FUSED_LANES
#define multiply_add fma
#else
#define multiply_add unfused
#endif
#ifdef FUSED_TAIL
#define tail_multiply_add fma
#else
#define tail_multiply_add unfused
#endif
#ifdef FUSED_CELLS
#define cell_multiply_add fma
#else
#define cell_multiply_add unfused
#endif

// The sum of DotProduct's running sums, which the macro L gives by their numbers.
#if DOT_LANES == 16
#define FOURTH(L, lane) ((L(lane) + L(lane + 8)) + (L(lane + 4) + L(lane + 12)))
#define FOLD(L) ((FOURTH(L, 0) + FOURTH(L, 2)) + (FOURTH(L, 1) + FOURTH(L, 3)))
#elif DOT_LANES == 4
#define FOLD(L) ((L(0) + L(1)) + (L(2) + L(3)))
#elif defined(PAIRED_LANES)
#define FOLD(L) (((L(0) + L(1)) + (L(2) + L(3))) + ((L(4) + L(5)) + (L(6) + L(7))))
#elif DOT_LANES == 8
#define FOLD(L) (L(0) + L(1) + L(2) + L(3) + L(4) + L(5) + L(6) + L(7))
#else
#define FOLD(L) L(0)
#endif

// Four matrix rows for each unit of a block: an LSTM's gates, or four blocks of a plain matrix.
typedef struct __attribute__((aligned(16))) {
  term row[4];
} Quad;

#define EACH_ROW(row) _Pragma("unroll") for (int row = 0; row < 4; ++row)
#define EACH_OF_GROUP(i, count) for (uint i = get_local_id(0); i < (count); i += get_local_size(0))

// Along a line, a GPU waits far longer for a weight than it computes. So each turn of such a loop
// loads the terms of the next, and this many are always on their way.
#define AHEAD 16
#define EACH_AHEAD(i) _Pragma("unroll") for (int i = 0; i < AHEAD; ++i)

// An entry holds a value and the step to the next one. The last is {1, 0}.
#define TABLE_SIZE 4096

INLINE real interpolate(global const float2* table, real x) {
  const real scaled = fabs(x) * 256.0f;
  const real place = scaled < TABLE_SIZE - 1.0f ? scaled : (real)(TABLE_SIZE - 1.0f);
  const whole index = to_whole(place);
#if LANES == 1
  const float2 entry = table[index];
  return cell_multiply_add(entry.y, place - to_real(index), entry.x);
#else
  const float16 low = (float16)(table[index.s0], table[index.s1], table[index.s2], table[index.s3],
                                table[index.s4], table[index.s5], table[index.s6], table[index.s7]);
  const float16 high =
      (float16)(table[index.s8], table[index.s9], table[index.sa], table[index.sb], table[index.sc],
                table[index.sd], table[index.se], table[index.sf]);
  return cell_multiply_add((real)(low.odd, high.odd), place - to_real(index),
                           (real)(low.even, high.even));
#endif
}

// Tanh and Logistic in stock's functions.h.
INLINE real table_tanh(global const uint* model, real x) {
  const real size = interpolate((global const float2*)model, x);
  return x < 0.0f ? -size : size;
}

INLINE real table_logistic(global const uint* model, real x) {
  const real upper = interpolate((global const float2*)model + TABLE_SIZE, x);
  return x < 0.0f ? 1.0f - upper : upper;
}

// How many draws Convolve::Forward has made before this pixel: 5 at a corner, 3 along an edge.
INLINE uint draws_before(uint x, uint y, uint width, uint height) {
  const uint above = y == 0 ? 0 : 3 * width + 6 * y - 2;
  return above + (x == 0 ? 0 : y == 0 || y == height - 1 ? 3 * x + 2 : 3);
}
