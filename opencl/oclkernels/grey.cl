// SPDX-License-Identifier: Apache-2.0
//
// Converts a colour image, with one pixel to a word, to 8-bit grey. One work-item makes one word of
// four grey pixels. The padding at the end of a row is 0.

// As pixConvertRGBToLuminance, which sums in float and then adds a half without rounding.
uint luminance(uint pixel) {
  const float sum = 0.3f * (float)(pixel >> 24) + 0.5f * (float)((pixel >> 16) & 255) +
                    0.2f * (float)((pixel >> 8) & 255);
  const uint whole = (uint)sum;
  return whole + (sum - (float)whole >= 0.5f ? 1 : 0);
}

kernel void grey(LAUNCH, uint items, global const uint* source, uint source_words, uint left,
                 uint width, uint grey_words, global uint* result) {
  const uint item = item_number(first_group);
  if (item >= items) {
    return;
  }
  global const uint* row = source + item / grey_words * source_words + left;
  const uint first = item % grey_words * 4;
  uint word = 0;
  for (uint x = first; x < first + 4; ++x) {
    word = word << 8 | (x < width ? luminance(row[x]) : 0);
  }
  result[item] = word;
  reach_end(tally, turns);
}
