// SPDX-License-Identifier: Apache-2.0
//
// Erosion and dilation of a 1-bit image by a row or a column. One work-item makes one word.
//
// A pass combines a few shifted copies of the last pass's result, so the window grows by a factor
// each time. Outside the image, erosion reads 0, which is Leptonica's asymmetric rule. Dilation
// reads the nearest edge pixel, whose window covers all that the outside pixel's would.

uint padding_mask(int word, int words, int width) {
  return word == words - 1 && (width & 31) != 0 ? 0xffffffffu >> (width & 31) : 0;
}

uint word_at(global const uint* row, int word, int words, int width, uint before, uint after) {
  if (word < 0 || word >= words) {
    return word < 0 ? before : after;
  }
  const uint padding = padding_mask(word, words, width);
  return (row[word] & ~padding) | (after & padding);
}

// The taps are at first_tap, then every tap_step, and at last_tap.
kernel void brick_pass(LAUNCH, uint items, global const uint* source, int words, int width,
                       int height, int vertical, int dilate, int first_tap, int tap_step,
                       int last_tap, global uint* result) {
  const uint item = item_number(first_group);
  if (item >= items) {
    return;
  }
  const int y = item / words;
  const int word = item % words;
  global const uint* row = source + y * words;
  uint before = 0;
  uint after = 0;
  if (dilate && !vertical) {
    before = 0u - (row[0] >> 31);
    after = 0u - ((row[words - 1] >> (31 - ((width - 1) & 31))) & 1);
  }
  uint any = 0;
  uint all = 0xffffffffu;
  for (int next = first_tap; next < last_tap + tap_step; next += tap_step) {
    const int tap = min(next, last_tap);
    uint bits;
    if (vertical) {
      const int inside = clamp(y + tap, 0, height - 1);
      bits = dilate || inside == y + tap ? source[inside * words + word] : 0;
    } else {
      const int at = word + (tap >> 5);
      const ulong pair = upsample(word_at(row, at, words, width, before, after),
                                  word_at(row, at + 1, words, width, before, after));
      bits = (uint)(pair >> (32 - (tap & 31)));
    }
    any |= bits;
    all &= bits;
  }
  // pixDilate leaves the padding clear, and pixErode leaves it set.
  const uint padding = padding_mask(word, words, width);
  result[item] = dilate ? any & ~padding : all | padding;
  reach_end(tally, turns);
}

kernel void subtract_from(LAUNCH, uint items, global const uint* whole, global uint* part) {
  const uint item = item_number(first_group);
  if (item < items) {
    part[item] = whole[item] & ~part[item];
  }
  reach_end(tally, turns);
}
