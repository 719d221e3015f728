// SPDX-License-Identifier: Apache-2.0
//
// Thresholds a grey image tile by tile, as Leptonica's pixOtsuAdaptiveThreshold does. The tiles are
// equal, except that the last of each row and column takes the remainder.
//
// Work-groups first count each tile's histogram into 256 words of `totals`, and then one for each
// tile chooses its threshold. In the last kernel a work-item makes one word of 32 binary pixels.

// One work-group counts `group_rows` rows of one tile, as far as they lie in the band from `top` to
// `bottom` that `source` holds.
kernel void tile_histograms(LAUNCH, global const uint* source, uint words, uint width, uint height,
                            uint top, uint bottom, uint tiles_x, uint tiles_y, uint first_tile_row,
                            uint groups_per_tile, uint group_rows, global uint* totals) {
  local uint counts[256];
  const uint tile = group_number(first_group) / groups_per_tile;
  const uint tile_x = tile % tiles_x;
  const uint tile_y = first_tile_row + tile / tiles_x;
  const uint left = tile_x * (width / tiles_x);
  const uint right = tile_x == tiles_x - 1 ? width : left + width / tiles_x;
  const uint tile_top = tile_y * (height / tiles_y);
  const uint tile_bottom = tile_y == tiles_y - 1 ? height : tile_top + height / tiles_y;
  const uint start = tile_top + group_number(first_group) % groups_per_tile * group_rows;
  const uint from = clamp(start, top, bottom);
  const uint to = clamp(min(start + group_rows, tile_bottom), from, bottom);
  count_rectangle(source + (from - top) * words, words, left, 1, right - left, to - from, counts,
                  totals + tile * 256);
  reach_end(tally, turns);
}

// Scores every split of a histogram. Each operation is rounded where numaSplitDistribution's is.
void score_splits(local const float* counts, local float* scores) {
  float pixels = 0;
  float moment = 0;
  for (int bin = 0; bin < 256; ++bin) {
    pixels += counts[bin];
    moment += (float)bin * counts[bin];
  }
  const float scale = exact_divide(4.0f, 255.0f * 255.0f);
  float dark = 0;
  float dark_mean = 0;
  float light = pixels;
  float light_mean = exact_divide(moment, pixels);
  for (int bin = 0; bin < 256; ++bin) {
    const float count = counts[bin];
    const float weight = (float)bin * count;
    if (dark + count != 0) {
      dark_mean = exact_divide(dark * dark_mean + weight, dark + count);
    }
    if (light - count != 0) {
      light_mean = exact_divide(light * light_mean - weight, light - count);
    }
    dark += count;
    light -= count;
    const float share = exact_divide(dark, pixels);
    const float gap = light_mean - dark_mean;
    scores[bin] = scale * (share * (1.0f - share)) * gap * gap;
  }
}

// Up to Leptonica 1.83, numaSplitDistribution takes this one product in 64-bit floats, so it is
// rounded to 53 bits and then to 24. The factor is `mantissa` times two to the `exponent` - 64.
float wide_product(float value, ulong mantissa, int exponent) {
  const int value_exponent = value == 0 ? 0 : ilogb(value) + 1;
  const ulong bits = (ulong)ldexp(value, 24 - value_exponent) << 40;
  const ulong product = mul_hi(mantissa, bits) | (mantissa * bits != 0 ? 1 : 0);
  return ldexp(convert_float_rte(round_to_53_bits(product)), value_exponent + exponent - 64);
}

// One work-group finds one tile's threshold: the emptiest bin among the splits around the best one
// that score at least a share of its score. That share is given as for wide_product.
kernel void split_tiles(LAUNCH, global const uint* totals, uint share_high, uint share_low,
                        int share_exponent, global uint* levels) {
  local float counts[256];
  local float scores[256];
  const uint tile = group_number(first_group);
  for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0)) {
    // Leptonica counts in floats, which stop at 2^24.
    counts[bin] = (float)min(totals[tile * 256 + bin], 1u << 24);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0) {
    return;
  }
  score_splits(counts, scores);
  int peak = 128;
  float best = 0;
  for (int bin = 0; bin < 256; ++bin) {
    if (scores[bin] > best) {
      best = scores[bin];
      peak = bin;
    }
  }
  const float least = wide_product(best, upsample(share_high, share_low), share_exponent);
  int low = peak;
  int high = peak;
  while (low > 0 && scores[low - 1] >= least) {
    --low;
  }
  while (high < 255 && scores[high + 1] >= least) {
    ++high;
  }
  int split = low;
  for (int bin = low + 1; bin <= high; ++bin) {
    split = counts[bin] < counts[split] ? bin : split;
  }
  levels[tile] = min(split + 1, 255);
  reach_end(tally, turns);
}

// One work-item makes one word of the binary image: black where a pixel is under its tile's level.
// The Sauvola stage uses it too, with tiles of one pixel.
kernel void apply_levels(LAUNCH, uint items, global const uint* source, uint source_words,
                         uint first_row, uint width, global const uint* levels, uint level_words,
                         uint top, uint tile_width, uint tile_height, uint tiles_x, uint tiles_y,
                         uint binary_words, global uint* binary) {
  const uint item = item_number(first_group);
  if (item >= items) {
    return;
  }
  const uint y = item / binary_words;
  global const uint* row = source + (first_row + y) * source_words;
  global const uint* level_row = levels + min((top + y) / tile_height, tiles_y - 1) * level_words;
  const uint first = item % binary_words * 32;
  const uint count = min(32u, width - first);
  uint word = 0;
  for (uint i = 0; i < count; ++i) {
    const uint level = byte_of(level_row, min((first + i) / tile_width, tiles_x - 1));
    word |= byte_of(row, first + i) < level ? 0x80000000u >> i : 0;
  }
  binary[item] = word;
  reach_end(tally, turns);
}
