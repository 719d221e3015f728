// SPDX-License-Identifier: Apache-2.0
//
// The network's first layers: the 3 by 3 convolution, the max-pool and tanh. A work-item computes
// all features of one position after the pool. Positions are numbered down each column, and columns
// through all lines of the batch.
//
// The buffer `batch` starts with a Line for each text line. Its `data` is the offset of the line's
// 256 levels, the network's input for each grey, and the pixels follow those. Its `noise` is the
// offset of the noise that pads the line, or 0 for the model's. Integer models are computed in
// floats too, which is exact because their sums stay below 2^24.

typedef struct {
  uint width;
  uint data;
  uint first_step;
  uint steps;
  uint noise;
  uint null_code;
} Line;

// No function returns a structure: inlining one leaves an instruction that Oclgrind does not know.
INLINE uint line_of_step(global const Line* lines, uint count, uint step) {
  uint low = 0;
  while (count > 1) {
    const uint skipped = count / 2;
    low += lines[low + skipped].first_step <= step ? skipped : 0;
    count -= skipped;
  }
  return low;
}

// The weights of one pass over the pool stay in registers. AMD's GPUs have too few for 16 features.
#if LANES == 1 && !defined(RESIDENT)
#define PASS 8
typedef float8 floats;
#define store_pass vstore8
#else
#define PASS 16
typedef float16 floats;
#define store_pass vstore16
#endif
#define PASS_ROW(row) matrix[(row) * (16 / PASS)]

// For each 16 features the matrix has nine vectors of weights, the biases and the scales.
kernel void convolve(LAUNCH, uint items, global const uint* model, uint offset, uint noise_offset,
                     global const uint* batch, uint line_count, uint height, uint pool_x,
                     uint pool_y, uint features, global value* outputs) {
  const uint item = item_number(first_group);
  if (item >= items) {
    return;
  }
  const uint rows = height / pool_y;
  global const Line* lines = (global const Line*)batch;
  const Line line = lines[line_of_step(lines, line_count, item / rows)];
  const uint left = (item / rows - line.first_step) * pool_x;
  const uint top = item % rows * pool_y;
  global const float* levels = (global const float*)(batch + line.data);
  global const uint* pixels = batch + line.data + 256;
  global const float* draws =
      (global const float*)(line.noise != 0 ? batch + line.noise : model + noise_offset);
  const uint row_words = (line.width + 3) / 4;

  for (uint first = 0; first < features; first += PASS) {
    global const floats* matrix =
        (global const floats*)(model + offset) + first / 16 * 11 * (16 / PASS) + first % 16 / PASS;
    floats best = -MAXFLOAT;
    for (uint y = top; y < top + pool_y; ++y) {
      for (uint x = left; x < left + pool_x; ++x) {
        global const float* noise = draws + draws_before(x, y, line.width, height);
        float taps[9];
#pragma unroll
        for (uint tap = 0; tap < 9; ++tap) {
          const uint tap_x = x + tap / 3 - 1;
          const uint tap_y = y + tap % 3 - 1;
          taps[tap] = tap_x < line.width && tap_y < height
                          ? levels[byte_of(pixels + tap_y * row_words, tap_x)]
                          : *noise++;
        }
        // Stock's DotProduct of nine inputs. Eight lanes get one product each, and fuse nothing.
        // With sixteen, all nine are the tail.
#define P(tap) (PASS_ROW(tap) * taps[tap])
#if DOT_LANES == 4
        floats sum = ((P(0) + P(4)) + (P(1) + P(5))) + ((P(2) + P(6)) + (P(3) + P(7)));
#elif defined(PAIRED_LANES)
        floats sum = ((P(0) + P(1)) + (P(2) + P(3))) + ((P(4) + P(5)) + (P(6) + P(7)));
#elif DOT_LANES == 8
        floats sum = P(0) + P(1) + P(2) + P(3) + P(4) + P(5) + P(6) + P(7);
#else
        floats sum = 0.0f;
#pragma unroll
        for (uint tap = 0; tap < 8; ++tap) {
          sum = tail_multiply_add(PASS_ROW(tap), (floats)(taps[tap]), sum);
        }
#endif
#undef P
        sum = (tail_multiply_add(PASS_ROW(8), (floats)(taps[8]), sum) + PASS_ROW(9)) * PASS_ROW(10);
        best = sum > best ? sum : best;
      }
    }
    // Tanh never falls, so it may come after the pool.
    float pooled[PASS];
    store_pass(best, 0, pooled);
#pragma unroll
    for (uint block = 0; block < PASS / LANES; ++block) {
      const real feature = table_tanh(model, load_block(block, pooled));
      store_block(to_values(feature), block, outputs + (size_t)item * features + first);
    }
  }
  reach_end(tally, turns);
}
