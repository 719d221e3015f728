// SPDX-License-Identifier: Apache-2.0
//
// The steps of the search for a page's pictures, except the seed fills, which word_images.cl has.
// They shrink the page, open or close it, and paint the pictures' mask; layout/pictures.cpp runs
// them. The images are binary, and one work-item makes one word of 32 pixels.

// One word from two by two: a pixel is black if at least `rank` of its four are.
uint reduced(uint4 words, int rank) {
  const ulong upper = upsample(words.x, words.y);
  const ulong lower = upsample(words.z, words.w);
  const ulong any = upper | lower;
  const ulong both = upper & lower;
  ulong bits = rank == 1   ? any | any << 1
               : rank == 3 ? (both & any << 1) | (any & both << 1)
                           : both & both << 1;
  bits = bits >> 1 & 0x5555555555555555UL;
  bits = (bits | bits >> 1) & 0x3333333333333333UL;
  bits = (bits | bits >> 2) & 0x0f0f0f0f0f0f0f0fUL;
  bits = (bits | bits >> 4) & 0x00ff00ff00ff00ffUL;
  bits = (bits | bits >> 8) & 0x0000ffff0000ffffUL;
  return (uint)(bits | bits >> 16);
}

uint reduced_word(PAGE, int rank, int column, int row) {
  return reduced((uint4)(page_word(THE_PAGE, 2 * column, 2 * row),
                         page_word(THE_PAGE, 2 * column + 1, 2 * row),
                         page_word(THE_PAGE, 2 * column, 2 * row + 1),
                         page_word(THE_PAGE, 2 * column + 1, 2 * row + 1)),
                 rank);
}

// Halves the size once or twice.
kernel void reduce_by_rank(LAUNCH, uint items, PAGE, int rank, int times, global uint* result) {
  const uint item = item_number(first_group);
  if (item < items) {
    const Place at = place_of(item, width >> times, height >> times);
    const int x = 2 * at.column;
    const int y = 2 * at.row;
    result[item] = times == 1 ? reduced_word(THE_PAGE, rank, at.column, at.row)
                              : reduced((uint4)(reduced_word(THE_PAGE, rank, x, y),
                                                reduced_word(THE_PAGE, rank, x + 1, y),
                                                reduced_word(THE_PAGE, rank, x, y + 1),
                                                reduced_word(THE_PAGE, rank, x + 1, y + 1)),
                                        rank);
  }
  reach_end(tally, turns);
}

// An opening by a square of up to 16 pixels, with white all around the image. A closing is that of
// the white. The counter is set if an opening leaves anything.
kernel void open_or_close(LAUNCH, uint items, PAGE, int close, int side, global uint* counters,
                          uint counter, global uint* result) {
  const uint item = item_number(first_group);
  if (item < items) {
    const Place at = place_of(item, width, height);
    const ulong flip = close ? ~0UL : 0;
    ulong opened = 0;
    for (int top = at.row - side + 1; top <= at.row; ++top) {
      ulong corners = ~0UL;
      for (int y = top; y < top + side && corners != 0; ++y) {
        corners &= flip ^ wide_word(THE_PAGE, at.column, y);
      }
      for (int step = 1; step < side; ++step) {
        corners &= corners << 1;
      }
      opened |= corners;
    }
    for (int step = 1; step < side; ++step) {
      opened |= opened >> 1;
    }
    const uint bits = (uint)((flip ^ opened) >> 16);
    result[item] = bits;
    if (!close && bits != 0) {
      atomic_or(&counters[counter], 1);
    }
  }
  reach_end(tally, turns);
}

// What both views have after a dilation. The coarse one has an eighth of the other's size.
kernel void confirm_views(LAUNCH, uint items, PAGE, global const uint* fine, int fine_width,
                          int fine_height, global uint* both) {
  const uint item = item_number(first_group);
  if (item < items) {
    const Place at = place_of(item, 8 * width, 8 * height);
    both[item] = stretched(dilated_word(THE_PAGE, at.column >> 3, at.row >> 3, 2), at.column, 3) &
                 dilated_word(fine, fine_width, fine_height, at.column, at.row, 2);
  }
  reach_end(tally, turns);
}

// Keeps what lies near the confirmed parts, which have a sixteenth of the size, or beyond their
// end.
kernel void paint_pictures(LAUNCH, uint items, PAGE, global const uint* both, int both_width,
                           int both_height, int page_width, int page_height, global uint* mask) {
  const uint item = item_number(first_group);
  if (item < items) {
    const Place at = place_of(item, page_width, page_height);
    uint bits = page_word(THE_PAGE, at.column, at.row);
    if (bits != 0 && 2 * at.column < both_width && at.row < 16 * both_height) {
      bits &= stretched(dilated_word(both, both_width, both_height, at.column >> 4, at.row >> 4, 1),
                        at.column, 4);
    }
    mask[item] = bits;
  }
  reach_end(tally, turns);
}
