// SPDX-License-Identifier: Apache-2.0
//
// pixOtsuAdaptiveThreshold. The image is cut into equal tiles; the last of each row and column of
// tiles takes the remainder.

// One work-group counts `group_rows` rows of one tile, as far as they lie in the band from `top` to
// `bottom` that `source` holds.
kernel void tile_histograms(uint first_group, global const uint* source, uint words, uint width,
                            uint height, uint top, uint bottom, uint tiles_x, uint tiles_y,
                            uint first_tile_row, uint groups_per_tile, uint group_rows,
                            global uint* totals) {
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
}

// Leptonica counts in floats, which stop at 2^24.
float bin_count(global const uint* bins, int bin) {
  return (float)min(bins[bin], 1u << 24);
}

// One work-item scores every split of one tile's histogram. Each operation is rounded where
// numaSplitDistribution's is.
kernel void split_scores(uint first_group, uint items, global const uint* totals,
                         global float* scores, global float* best_scores) {
  const uint tile = item_number(first_group);
  if (tile >= items) {
    return;
  }
  global const uint* bins = totals + tile * 256;
  float pixels = 0;
  float moment = 0;
  for (int bin = 0; bin < 256; ++bin) {
    pixels += bin_count(bins, bin);
    moment += (float)bin * bin_count(bins, bin);
  }
  const float scale = exact_divide(4.0f, 255.0f * 255.0f);
  float dark = 0;
  float dark_mean = 0;
  float light = pixels;
  float light_mean = exact_divide(moment, pixels);
  float best = 0;
  for (int bin = 0; bin < 256; ++bin) {
    const float count = bin_count(bins, bin);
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
    const float score = scale * (share * (1.0f - share)) * gap * gap;
    scores[bin * items + tile] = score;
    best = fmax(best, score);
  }
  best_scores[tile] = best;
}

// One work-item finds the emptiest bin among the splits around the best one that score at least the
// tile's floor, and replaces the floor by the threshold.
kernel void choose_splits(uint first_group, uint items, global const uint* totals,
                          global const float* scores, global float* floors) {
  const uint tile = item_number(first_group);
  if (tile >= items) {
    return;
  }
  int peak = 128;
  float best = 0;
  for (int bin = 0; bin < 256; ++bin) {
    if (scores[bin * items + tile] > best) {
      best = scores[bin * items + tile];
      peak = bin;
    }
  }
  int low = peak;
  int high = peak;
  while (low > 0 && scores[(low - 1) * items + tile] >= floors[tile]) {
    --low;
  }
  while (high < 255 && scores[(high + 1) * items + tile] >= floors[tile]) {
    ++high;
  }
  global const uint* bins = totals + tile * 256;
  int split = low;
  for (int bin = low + 1; bin <= high; ++bin) {
    split = bin_count(bins, bin) < bin_count(bins, split) ? bin : split;
  }
  floors[tile] = (float)min(split + 1, 255);
}

// One work-item makes one word of the binary image: black where a pixel is under its tile's level.
// The Sauvola stage uses it too, with tiles of one pixel.
kernel void apply_levels(uint first_group, uint items, global const uint* source, uint source_words,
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
}
