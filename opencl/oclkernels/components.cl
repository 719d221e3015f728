// SPDX-License-Identifier: Apache-2.0
//
// Finds the connected components of binary images, with their boxes and thickness, in four launches
// whatever their shapes. The images lie one after the other in `planes`, 32 pixels to a word. A
// work-item takes one word, except in open_components.
//
// The runs of black pixels within a word are the nodes of a union-find. Nodes and components are
// numbered by atomic counters, and so in no fixed order. Every index that is read from memory is
// clamped to its buffer, since a faulty driver may have written anything there.

// A node's parent from here on is none: it is a root, and the rest is its component's number.
#define ROOT 0x80000000u
#define MOST_HOPS 128
#define MOST_RADIUS 40
#define MOST_TURNS 4096

// Component in layout/rule_kernels.cpp.
typedef struct {
  int left;
  int top;
  int right;
  int bottom;
  int first_pixel;  // y << 15 | x
  int plane;
  int thickness;
  int ink;
  int crossings;
} Component;

// The items of these kernels begin with that plane.
#define PLANES global uint *planes, int width, int height, int first_plane

uint run_starts(uint bits) {
  return bits & ~(bits >> 1);
}

uint lowest_bit(uint bits) {
  return bits & (0u - bits);
}

// The node of one black pixel in a word.
uint node_at(uint first_node, uint room, uint bits, uint pixel) {
  return min(first_node + popcount(run_starts(bits) & ~(pixel - 1)) - 1, room - 1);
}

uint root_of(global uint* parents, uint room, global uint* counters, uint node) {
  for (int hop = 0; hop < MOST_HOPS; ++hop) {
    const uint parent = atomic_or(&parents[node], 0);
    if (parent >= room) {
      return node;
    }
    node = parent;
  }
  atomic_or(&counters[GAVE_UP], 1);
  return node;
}

// Roots are linked in this order, which is as good as random. That keeps the trees low.
uint rank_of(uint node) {
  node *= 0x9e3779b1u;
  return (node ^ node >> 15) * 0x85ebca6bu;
}

void unite(global uint* parents, uint room, global uint* counters, uint one, uint other) {
  for (int attempt = 0; attempt < MOST_HOPS / 4; ++attempt) {
    one = root_of(parents, room, counters, one);
    other = root_of(parents, room, counters, other);
    const uint lower = rank_of(one) < rank_of(other) ? one : other;
    if (one == other || atomic_cmpxchg(&parents[lower], ROOT, one ^ other ^ lower) == ROOT) {
      return;
    }
  }
  atomic_or(&counters[GAVE_UP], 1);
}

// With a `spacing`, it first takes the rows at its multiples out of plane 0, and such columns out
// of plane 1. It is at least 32. The counter is for the nodes, and the next one for the components.
kernel void number_runs(LAUNCH, uint items, PLANES, global uint* numbers, global uint* parents,
                        uint room, global uint* counters, uint counter, int spacing) {
  const uint item = item_number(first_group);
  global uint* word = planes + first_plane * plane_size(width, height) + min(item, items - 1);
  if (item < items && *word != 0) {
    const Place at = place_of(item, width, height);
    const bool rows = first_plane + at.plane == 0;
    const int last = rows ? at.row : 32 * at.column + 31;
    if (spacing != 0 && last >= spacing && last % spacing < (rows ? 1 : 32)) {
      *word &= rows ? 0 : ~(1u << last % spacing);
    }
    const uint count = popcount(run_starts(*word));
    const uint first = numbers[item] = atomic_add(&counters[counter], count);
    for (uint i = 0; i < count; ++i) {
      if (first + i < room) {
        parents[first + i] = ROOT;
      } else {
        atomic_or(&counters[GAVE_UP], 1);
      }
    }
  }
  reach_end(tally, turns);
}

// Each run joins those that it touches in the word to its left, and in the three words above.
kernel void join_runs(LAUNCH, uint items, PLANES, global const uint* numbers, global uint* parents,
                      uint room, global uint* counters) {
  const uint item = item_number(first_group);
  const Place at = place_of(min(item, items - 1), width, height);
  global const uint* pixels = planes + (first_plane + at.plane) * plane_size(width, height);
  const uint bits = item < items ? page_word(THE_PAGE, at.column, at.row) : 0;
  for (uint starts = run_starts(bits); starts != 0; starts &= starts - 1) {
    const uint node = node_at(numbers[item], room, bits, lowest_bit(starts));
    const uint run = runs_with(lowest_bit(starts), bits);
    for (int i = -1; i <= 2; ++i) {
      const int across = i == 2 ? -1 : i;
      const int down = i == 2 ? 0 : -1;
      const uint reach = across == 0 ? run | run << 1 | run >> 1 : i == 1 ? run << 31 : run >> 31;
      const uint others = reach != 0 ? page_word(THE_PAGE, at.column + across, at.row + down) : 0;
      for (uint met = run_starts(others & reach); met != 0; met &= met - 1) {
        const uint first_node = numbers[item + down * ((width + 31) / 32) + across];
        unite(parents, room, counters, node, node_at(first_node, room, others, lowest_bit(met)));
      }
    }
  }
  reach_end(tally, turns);
}

// One work-item a node.
kernel void open_components(LAUNCH, uint items, global uint* parents, global uint* counters,
                            uint counter, global Component* components) {
  const uint item = item_number(first_group);
  if (item < items && item < counters[counter] && parents[item] == ROOT) {
    const uint index = min(atomic_inc(&counters[counter + 1]), items - 1);
    const Component none = {INT_MAX, INT_MAX, 0, 0, INT_MAX, 0, 0, 0, 0};
    components[index] = none;
    parents[item] = ROOT + index;
  }
  reach_end(tally, turns);
}

// The 32 pixels from x on.
uint pixels_from(PAGE, int x, int row) {
  return (
      uint)(upsample(page_word(THE_PAGE, x >> 5, row), page_word(THE_PAGE, (x >> 5) + 1, row)) >>
            (32 - (x & 31)));
}

// The greatest city-block distance of one of those pixels from white, up to MOST_RADIUS.
int depth_of(PAGE, int column, int row, uint centres) {
  int radius = 0;
  while (centres != 0 && ++radius < MOST_RADIUS) {
    for (int down = -radius; down <= radius && centres != 0; ++down) {
      const int across = radius - (int)abs(down);
      centres &= pixels_from(THE_PAGE, 32 * column - across, row + down) &
                 pixels_from(THE_PAGE, 32 * column + across, row + down);
    }
  }
  return radius;
}

kernel void measure_components(LAUNCH, uint items, PLANES, global const uint* numbers,
                               global uint* parents, uint room, global uint* counters,
                               int with_thickness, global Component* components) {
  const uint item = item_number(first_group);
  const Place at = place_of(min(item, items - 1), width, height);
  global const uint* pixels = planes + (first_plane + at.plane) * plane_size(width, height);
  const uint bits = item < items ? page_word(THE_PAGE, at.column, at.row) : 0;
  for (uint starts = run_starts(bits); starts != 0; starts &= starts - 1) {
    const uint node = node_at(numbers[item], room, bits, lowest_bit(starts));
    const uint index = atomic_or(&parents[root_of(parents, room, counters, node)], 0) - ROOT;
    global Component* own = &components[min(index, room - 1)];
    const uint run = runs_with(lowest_bit(starts), bits);
    const int left = 32 * at.column + clz(run);
    atomic_min(&own->left, left);
    atomic_min(&own->top, at.row);
    atomic_max(&own->right, left + (int)popcount(run));
    atomic_max(&own->bottom, at.row + 1);
    atomic_min(&own->first_pixel, at.row << 15 | left);
    atomic_max(&own->plane, first_plane + at.plane);
    const int depth = with_thickness ? depth_of(THE_PAGE, at.column, at.row, run) : 0;
    atomic_max(&own->thickness, 2 * depth);
    if (depth == MOST_RADIUS) {
      atomic_or(&counters[GAVE_UP], 1);
    }
  }
  reach_end(tally, turns);
}

// A box is its left, top, right and bottom.
uint word_in_box(PAGE, int4 box, int column, int row) {
  return row >= box.y && row < box.w
             ? page_word(THE_PAGE, column, row) & pixels_within(column, box.x, box.z)
             : 0;
}

bool is_black_in_box(PAGE, int4 box, int2 pixel) {
  return word_in_box(THE_PAGE, box, pixel.x >> 5, pixel.y) << (pixel.x & 31) >> 31 != 0;
}

// How many components of the image, cut to a box, have their first pixel in that word. A pixel is
// such a first if the outline at its top left comes around without meeting an earlier corner.
int components_from(PAGE, int4 box, int column, int row, int* turns_left) {
  const uint bits = word_in_box(THE_PAGE, box, column, row);
  if (bits == 0) {
    return 0;
  }
  const ulong above = joined(word_in_box(THE_PAGE, box, column - 1, row - 1),
                             word_in_box(THE_PAGE, box, column, row - 1),
                             word_in_box(THE_PAGE, box, column + 1, row - 1));
  const uint beside = word_in_box(THE_PAGE, box, column - 1, row) << 31;
  int count = 0;
  for (uint tops = run_starts(bits) & ~widened(above, 1) & ~beside; tops != 0; tops &= tops - 1) {
    const int2 start = (int2)(32 * column + (int)clz(lowest_bit(tops)), row);
    int2 way = (int2)(1, 0);
    int2 at = start + way;
    while ((at.y > row || (at.y == row && at.x > start.x)) && --*turns_left > 0) {
      const int2 left = (int2)(way.y, -way.x);
      way = is_black_in_box(THE_PAGE, box, at + ((way + left - 1) >> 1))   ? left
            : is_black_in_box(THE_PAGE, box, at + ((way - left - 1) >> 1)) ? way
                                                                           : -left;
      at += way;
    }
    count += at.x == start.x && at.y == row;
  }
  return count;
}
