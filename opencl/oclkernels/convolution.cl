// SPDX-License-Identifier: Apache-2.0
//
// The 3 by 3 convolution, the max-pool and tanh. A work-item makes all features of one pooled
// position. Positions run down each column, and columns through all lines of the batch.
//
// A batch starts with a Line for each text line. `data` is the offset of its 256 levels, which its
// pixels follow. `noise` is that of its own noise, or 0. Floats serve integer models too: their
// sums stay below 2^24.

typedef struct {
  uint width;
  uint data;
  uint first_step;
  uint steps;
  uint noise;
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

  for (uint first = 0; first < features; first += 16) {
    global const float16* matrix = (global const float16*)(model + offset) + first / 16 * 11;
    float16 best = -MAXFLOAT;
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
#define P(tap) (matrix[tap] * taps[tap])
#if defined(PAIRED_LANES)
        float16 sum = ((P(0) + P(1)) + (P(2) + P(3))) + ((P(4) + P(5)) + (P(6) + P(7)));
#elif DOT_LANES == 8
        float16 sum = P(0) + P(1) + P(2) + P(3) + P(4) + P(5) + P(6) + P(7);
#else
        float16 sum = 0.0f;
#pragma unroll
        for (uint tap = 0; tap < 8; ++tap) {
          sum = tail_multiply_add(matrix[tap], (float16)(taps[tap]), sum);
        }
#endif
#undef P
        sum = (tail_multiply_add(matrix[8], (float16)(taps[8]), sum) + matrix[9]) * matrix[10];
        best = sum > best ? sum : best;
      }
    }
    // Tanh never falls, so it may come after the pool.
    float pooled[16];
    vstore16(best, 0, pooled);
#pragma unroll
    for (uint block = 0; block < 16 / LANES; ++block) {
      const real feature = table_tanh(model, load_block(block, pooled));
      store_block(to_values(feature), block, outputs + (size_t)item * features + first);
    }
  }
  reach_end(tally, turns);
}
