// SPDX-License-Identifier: Apache-2.0
//
// Functions with which the kernels of layout analysis read a thresholded page. The page is in
// Leptonica's layout: each row is whole words of 32 pixels, the leftmost in the highest bit, and a
// `column` counts words. Everything outside the page reads as white.
//
// The one kernel here, clear_words, has each work-item set one word of a buffer to 0.

#define PAGE global const uint *pixels, int width, int height
#define THE_PAGE pixels, width, height

uint page_word(PAGE, int column, int row) {
  if (column < 0 || 32 * column >= width || row < 0 || row >= height) {
    return 0;
  }
  return pixels[row * ((width + 31) >> 5) + column] & 0xffffffffu
                                                          << max(32 * column + 32 - width, 0);
}

bool is_black(PAGE, int x, int y) {
  return (page_word(THE_PAGE, x >> 5, y) << (x & 31) >> 31) != 0;
}

// From x on, to the right for a `way` of 1 and to the left for -1: the first place where the row
// `black` is not black, or the row `white` not white. It gives up some way after `most` pixels.
int end_of_stretch(PAGE, int x, int way, int black, int white, int most) {
  uint ahead = way > 0 ? 0xffffffffu >> (x & 31) : 0xffffffffu << (31 - (x & 31));
  for (int column = x >> 5, left = most / 32 + 2; left > 0; column += way, --left) {
    const uint ends =
        ahead & (~page_word(THE_PAGE, column, black) | page_word(THE_PAGE, column, white));
    if (ends != 0) {
      return 32 * column + (int)clz(way > 0 ? ends : ends & (0u - ends));
    }
    ahead = 0xffffffffu;
  }
  return x + way * most;
}

kernel void clear_words(LAUNCH, uint items, global uint* words) {
  const uint item = item_number(first_group);
  if (item < items) {
    words[item] = 0;
  }
  reach_end(tally, turns);
}
