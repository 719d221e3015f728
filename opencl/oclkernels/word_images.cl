// SPDX-License-Identifier: Apache-2.0
//
// What the kernels for ruled lines and pictures share: dilating, enlarging and seed-filling binary
// images that have 32 pixels to a word. A buffer may hold several images of one size, its planes.
// Unless a kernel says otherwise, one work-item takes one word of them.

// The first of a stage's counters. A kernel sets it on reaching a limit of its work or its memory,
// and the CPU then does the whole stage again.
#define GAVE_UP 0

typedef struct {
  int plane;
  int column;
  int row;
} Place;

uint plane_size(int width, int height) {
  return (width + 31) / 32 * height;
}

#define PLANE(planes, plane) planes + (plane)*plane_size(width, height), width, height

Place place_of(uint item, int width, int height) {
  const uint words = (width + 31) / 32;
  const Place place = {item / words / height, item % words, item / words % height};
  return place;
}

// An entry of a list is this number and a word's bits.
uint packed(Place at) {
  return at.row << 16 | at.plane << 12 | at.column;
}

Place unpacked(uint number) {
  const Place at = {number >> 12 & 15, number & 4095, number >> 16};
  return at;
}

uint pixels_within(int column, int left, int right) {
  return (uint)(0xffffffffUL >> clamp(left - 32 * column, 0, 32)) &
         ~(uint)(0xffffffffUL >> clamp(right - 32 * column, 0, 32));
}

// A word between 16 pixels of each neighbour.
ulong joined(uint left, uint middle, uint right) {
  return (ulong)left << 48 | (ulong)middle << 16 | right >> 16;
}

ulong wide_word(PAGE, int column, int row) {
  return joined(page_word(THE_PAGE, column - 1, row), page_word(THE_PAGE, column, row),
                page_word(THE_PAGE, column + 1, row));
}

// The middle of a wide word, after a dilation along its row.
uint widened(ulong wide, int radius) {
  for (int step = 0; step < radius; ++step) {
    wide |= wide << 1 | wide >> 1;
  }
  return (uint)(wide >> 16);
}

// By a square. The padding may get bits too.
uint dilated_word(PAGE, int column, int row, int radius) {
  ulong wide = 0;
  for (int y = row - radius; y <= row + radius; ++y) {
    wide |= wide_word(THE_PAGE, column, y);
  }
  return widened(wide, radius);
}

// The word of that column in an image that was doubled in size so many times, from the word that it
// comes from.
uint stretched(uint bits, int column, int times) {
  const int count = 32 >> times;
  bits = bits << (column & ((1 << times) - 1)) * count >> (32 - count);
  for (int i = 0; i < times; ++i) {
    bits = (bits | bits << 8) & 0x00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f;
    bits = (bits | bits << 2) & 0x33333333;
    bits = ((bits | bits << 1) & 0x55555555) * 3;
  }
  return bits;
}

uint enlarged_word(PAGE, int times, int column, int row) {
  return stretched(page_word(THE_PAGE, column >> times, row >> times), column, times);
}

// The runs of a word's mask that hold one of `bits`.
uint runs_with(uint bits, uint mask) {
  bits &= mask;
  bits |= ((mask + bits) ^ mask) & mask;
  for (int shift = 1; shift < 32; shift *= 2) {
    bits |= bits >> shift & mask;
    mask &= mask >> shift;
  }
  return bits;
}

// The seed fill of layout/seed_fill.h, with its rounds. The seeds are first doubled in size `times`
// times, which gives the result's size, and they stay in it. Each plane has a log of `room`
// entries for the pixels from which black may flow on, and a counter for its length.
kernel void plant_seeds(LAUNCH, uint items, PAGE, int times, global const uint* masks,
                        int mask_width, int mask_height, global uint* counters, uint counter,
                        uint room, global uint2* logs, global uint* filled) {
  const uint item = item_number(first_group);
  if (item < items) {
    const Place at = place_of(item, width << times, height << times);
    pixels += at.plane * plane_size(width, height);
    masks += at.plane * plane_size(mask_width, mask_height);
    const uint seeds = enlarged_word(THE_PAGE, times, at.column, at.row);
    const uint planted =
        runs_with(seeds, page_word(masks, mask_width, mask_height, at.column, at.row));
    filled[item] = seeds | planted;
    ulong open = 0;
    for (int y = at.row - 1; y <= at.row + 1 && planted != 0; ++y) {
      open |= wide_word(masks, mask_width, mask_height, at.column, y) &
              ~joined(enlarged_word(THE_PAGE, times, at.column - 1, y),
                      enlarged_word(THE_PAGE, times, at.column, y),
                      enlarged_word(THE_PAGE, times, at.column + 1, y));
    }
    const uint index =
        (planted & widened(open, 1)) != 0 ? atomic_inc(&counters[counter + at.plane]) : room;
    if (index < room) {
      logs[at.plane * room + index] = (uint2)(packed(at), planted);
    }
  }
  reach_end(tally, turns);
}

// One work-group a plane. Each half of a round works through the log, and through what it adds
// there, from where the same half of the last round ended. So every entry flows once each way, and
// the time goes with the words that are reached. It gives up after about `most_flows` of those.
kernel void spread_seeds(LAUNCH, PAGE, int filled_width, int filled_height, int corners,
                         uint rounds, int most_flows, global uint* counters, uint counter,
                         uint room, global uint2* logs, global uint* filled) {
  local uint length;
  local uint rounds_with_change;  // In the image itself, not in its padding.
  const int plane = group_number(first_group);
  const int words = (filled_width + 31) / 32;
  pixels += plane * plane_size(width, height);
  filled += plane * words * filled_height;
  logs += plane * room;
  if (get_local_id(0) == 0) {
    length = counters[counter + plane];
    rounds_with_change = 0;
  }
  uint halves = 0;
  uint done = 0;
  uint done_other_way = 0;
  bool going = true;
  while (going) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const uint end = length;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (done == end) {
      done = done_other_way;
      done_other_way = end;
      ++halves;
    }
    most_flows -= get_local_size(0);
    const bool finished = done == end || halves / 2 == rounds;
    going = !finished && end <= room && most_flows > 0;
    bool in_doubt = !finished && !going;
    if (going && done + get_local_id(0) < end) {
      const uint2 entry = logs[done + get_local_id(0)];
      const Place from = unpacked(entry.x);
      const int way = halves % 2 == 0 ? 1 : -1;
      const ulong wide = (ulong)entry.y << 1;
      const ulong reach = corners ? wide | wide << 1 | wide >> 1 : wide;
      // Three words of the next row, and the next word of its own.
      for (int i = -1; i <= 2; ++i) {
        const Place to = {0, from.column + (i == 2 ? way : i), from.row + (i == 2 ? 0 : way)};
        const uint touched = i == 2   ? (way > 0 ? entry.y << 31 : entry.y >> 31)
                             : i == 0 ? (uint)(reach >> 1)
                                      : (uint)(i < 0 ? reach >> 33 : reach << 31);
        uint bits = touched != 0 && to.column < words && to.row < filled_height
                        ? runs_with(touched, page_word(THE_PAGE, to.column, to.row))
                        : 0;
        if (bits != 0 && (bits &= ~atomic_or(&filled[to.row * words + to.column], bits)) != 0) {
          const uint index = atomic_inc(&length);
          if (index < room) {
            logs[index] = (uint2)(packed(to), bits);
          }
          // Leptonica may have stopped after a round that changed only the padding.
          in_doubt |= (bits & pixels_within(to.column, 0, filled_width)) != 0 &&
                      atomic_max(&rounds_with_change, halves / 2 + 1) < halves / 2;
        }
      }
    }
    if (in_doubt) {
      atomic_or(&counters[GAVE_UP], 1);
    }
    done = min(done + (uint)get_local_size(0), end);
  }
  reach_end(tally, turns);
}
