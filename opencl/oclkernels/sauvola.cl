// SPDX-License-Identifier: Apache-2.0
//
// Computes the thresholds of Leptonica's pixSauvolaBinarize, from the mean and the variance in a
// window around each pixel. The image is mirrored at its edges.
//
// In the first kernel a work-item slides a sum down part of a column. In the second a work-group
// turns a row of those sums into running totals, so that the window's size costs nothing. In the
// third a work-item makes four thresholds. `sums` holds the sums of squares, one ulong a pixel, and
// then the plain sums, one uint a pixel.

uint mirrored_pixel(global const uint* source, uint words, int source_top, int height, uint x,
                    int y) {
  const int inside = y < 0 ? -1 - y : (y >= height ? 2 * height - 1 - y : y);
  return byte_of(source + (inside - source_top) * words, x);
}

// One work-item slides down `item_rows` rows of one column.
kernel void column_sums(LAUNCH, uint items, global const uint* source, uint words, int source_top,
                        uint width, int height, int top, int rows, int item_rows, int reach,
                        global ulong* sums) {
  const uint item = item_number(first_group);
  if (item >= items) {
    return;
  }
  global uint* plain = (global uint*)(sums + width * rows);
  const uint x = item % width;
  const int from = item / width * item_rows;
  const int to = min(from + item_rows, rows);
  uint sum = 0;
  uint squares = 0;
  for (int y = top + from - reach; y < top + from + reach; ++y) {
    const uint pixel = mirrored_pixel(source, words, source_top, height, x, y);
    sum += pixel;
    squares += pixel * pixel;
  }
  for (int row = from; row < to; ++row) {
    const uint enters = mirrored_pixel(source, words, source_top, height, x, top + row + reach);
    const uint leaves = mirrored_pixel(source, words, source_top, height, x, top + row - reach);
    sum += enters;
    squares += enters * enters;
    plain[row * width + x] = sum;
    sums[row * width + x] = squares;
    sum -= leaves;
    squares -= leaves * leaves;
  }
  reach_end(tally, turns);
}

// One work-group turns one row into its running totals. Each work-item takes a stretch of it.
kernel void row_totals(LAUNCH, uint width, uint rows, global ulong* sums,
                       local ulong* stretch_squares, local uint* stretch_sums) {
  global ulong* squares = sums + group_number(first_group) * width;
  global uint* plain = (global uint*)(sums + width * rows) + group_number(first_group) * width;
  const uint item = get_local_id(0);
  const uint length = (width + get_local_size(0) - 1) / get_local_size(0);
  const uint from = min(item * length, width);
  const uint to = min(from + length, width);
  ulong square_total = 0;
  uint total = 0;
  for (uint x = from; x < to; ++x) {
    square_total += squares[x];
    total += plain[x];
  }
  stretch_squares[item] = square_total;
  stretch_sums[item] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  square_total = 0;
  total = 0;
  for (uint before = 0; before < item; ++before) {
    square_total += stretch_squares[before];
    total += stretch_sums[before];
  }
  for (uint x = from; x < to; ++x) {
    square_total += squares[x];
    total += plain[x];
    squares[x] = square_total;
    plain[x] = total;
  }
  reach_end(tally, turns);
}

// The sum over the mirrored window around x, from a row of running totals.
#define WINDOW_SUM(totals, x, reach, width)                                      \
  (totals[min(x + reach, width - 1)] - (x > reach ? totals[x - reach - 1] : 0) + \
   (x < reach ? totals[reach - x - 1] : 0) +                                     \
   (x + reach >= width ? totals[width - 1] - totals[2 * width - 2 - x - reach] : 0))

// The low byte of (int)(mean * factor) in pixSauvolaGetThreshold, where `factor` holds the bits of
// a 64-bit float and the product is rounded to 53 bits.
uint scaled_mean(uint mean, ulong factor) {
  const ulong product =
      round_to_53_bits(((factor & 0xfffffffffffffUL) | 0x10000000000000UL) * mean);
  const int shift = 1075 - (int)((factor >> 52) & 0x7ff);
  const uint whole = shift < 64 ? (uint)(product >> shift) : 0;
  return ((factor >> 63) != 0 ? 0u - whole : whole) & 255;
}

// One work-item makes one word of four thresholds. `factors` is indexed by the variance.
kernel void sauvola_levels(LAUNCH, uint items, global const ulong* sums, uint width, uint rows,
                           uint reach, float inverse_area, global const ulong* factors,
                           uint last_factor, uint level_words, global uint* levels) {
  const uint item = item_number(first_group);
  if (item >= items) {
    return;
  }
  global const ulong* squares = sums + item / level_words * width;
  global const uint* plain = (global const uint*)(sums + width * rows) + item / level_words * width;
  const ulong area = (2 * reach + 1) * (2 * reach + 1);
  const uint first = item % level_words * 4;
  uint word = 0;
  for (uint x = first; x < first + 4; ++x) {
    word <<= 8;
    if (x < width) {
      // pixWindowedMean truncates a float product; pixWindowedMeanSquare rounds, and never meets a
      // tie, because the area is odd.
      const uint mean =
          (uint)(inverse_area * convert_float_rte(WINDOW_SUM(plain, x, reach, width)));
      const uint mean_square = (uint)((WINDOW_SUM(squares, x, reach, width) + area / 2) / area);
      word |= scaled_mean(mean, factors[min(mean_square - mean * mean, last_factor)]);
    }
  }
  levels[item] = word;
  reach_end(tally, turns);
}
