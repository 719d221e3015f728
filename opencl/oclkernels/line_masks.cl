// SPDX-License-Identifier: Apache-2.0
//
// Finds the pixels that may belong to ruled lines: the long, thin runs of black, across and down.
// One work-item takes one word of 32 pixels of the page; see binary_page.cl. Few words have such
// pixels, so the result is a list of those that do.

// Erodes or dilates by a square from `before` pixels to the left and above, to `after` pixels to
// the right and below. Each is at most 16. With `subtract`, the result is what `whole` has beside.
kernel void cover_square(LAUNCH, uint items, PAGE, int dilate, int before, int after, int subtract,
                         global const uint* whole, global uint* result) {
  const uint item = item_number(first_group);
  if (item < items) {
    const int row = item / ((width + 31) / 32);
    const int column = item % ((width + 31) / 32);
    // A dilation is the erosion of the white.
    const ulong flip = dilate ? ~0UL : 0;
    ulong wide = ~0UL;
    for (int y = row - before; y <= row + after && wide != 0; ++y) {
      wide &= flip ^ ((ulong)page_word(THE_PAGE, column - 1, y) << 48 |
                      (ulong)page_word(THE_PAGE, column, y) << 16 |
                      page_word(THE_PAGE, column + 1, y) >> 16);
    }
    uint bits = 0xffffffffu;
    for (int shift = -before; shift <= after; ++shift) {
      bits &= (uint)(wide >> (16 - shift));
    }
    bits ^= (uint)flip;
    result[item] = subtract ? whole[item] & ~bits : bits;
  }
  reach_end(tally, turns);
}

// The pixels from which `length` are black downwards. It also clears the start of the next kernel's
// list.
kernel void find_tops(LAUNCH, uint items, PAGE, int length, global uint* tops, uint start_words,
                      global uint* list) {
  const uint item = item_number(first_group);
  if (item < items) {
    const int row = item / ((width + 31) / 32);
    uint bits = 0xffffffffu;
    for (int y = row; y < row + length && bits != 0; ++y) {
      bits &= page_word(THE_PAGE, item % ((width + 31) / 32), y);
    }
    tops[item] = bits;
    for (uint i = item; i < start_words; i += items) {
      list[i] = 0;
    }
  }
  reach_end(tally, turns);
}

// The list is its length and then, in any order, each Entry of layout/sparse_image.h.
void add_word(global uint* list, uint room, uint axis, int column, int row, uint bits) {
  const uint index = bits != 0 ? atomic_inc(list) : room;
  if (index < room) {
    list[2 + 2 * index] = row << 16 | axis << 12 | column;
    list[3 + 2 * index] = bits;
  }
}

// Lists the pixels in runs of at least `length`, along each axis.
kernel void list_long_runs(LAUNCH, uint items, PAGE, int length, global const uint* tops, uint room,
                           global uint* list) {
  const uint item = item_number(first_group);
  const int words = (width + 31) / 32;
  const int row = item / words;
  const int column = item % words;
  const uint black = item < items ? page_word(THE_PAGE, column, row) : 0;
  uint vertical = 0;
  uint reached = black;
  for (int y = row; y > row - length && (reached &= page_word(THE_PAGE, column, y) & ~vertical);
       --y) {
    vertical |= tops[y * words + column];
  }
  add_word(list, room, 0, column, row, vertical);

  uint horizontal = 0;
  for (uint rest = black; rest != 0;) {
    const int first = clz(rest);
    const int x = 32 * column + first;
    const int right = end_of_stretch(THE_PAGE, x, 1, row, -1, length);
    const int left = first == 0 ? end_of_stretch(THE_PAGE, x, -1, row, -1, length) + 1 : x;
    const uint beyond = (uint)(0xffffffffUL >> min(first + (int)clz(~(rest << first)), 32));
    horizontal |= right - left >= length ? rest & ~beyond : 0;
    rest &= beyond;
  }
  add_word(list, room, 1, column, row, horizontal);
  reach_end(tally, turns);
}
