// SPDX-License-Identifier: Apache-2.0
//
// Traces all outlines of a thresholded page at once. No work-item walks around an outline: each
// takes one row, one word of 32 pixels or one edge, as the kernels say.
//
// An edge is the left side of a pixel that differs from its left neighbour, and its place is y <<
// 15 | x. An outline goes down along it if that pixel is black, and else up. It then runs between
// two rows for a stretch, and comes to its next edge. So the edges form cycles. By pointer jumping
// each edge learns its cycle's first edge and the steps to there, and it then writes its own steps
// into the outline's record.
//
// Rows of edges and records are numbered by atomic counters, and so in no fixed order. The code on
// the CPU puts the records in order.

#define HOPS 12
#define SHORTEST 8
#define LONGEST 16000
#define NONE 0xffffffffu

enum { EDGES, HORIZONTAL_STEPS, TRACING_WORDS };
// Traced in layout/outlines.h.
enum { LEFT, TOP, RIGHT, BOTTOM, START_X, LENGTH, AREA, LAST_EDGE, BESIDE, STEPS };

typedef struct {
  uint place;
  int stretch;  // Negative to the left.
  uint next;
  uint unused;
} Edge;

// What is known of the edges from one up to `end`.
typedef struct {
  uint first_place;
  uint steps_to_first;
  uint end;
  uint steps_to_end;
} Link;

uint edge_bits(PAGE, int column, int row) {
  const uint here = page_word(THE_PAGE, column, row);
  return here ^ (page_word(THE_PAGE, column - 1, row) << 31 | here >> 1);
}

// `numbers` has that of each word's first edge. Like every index that comes from memory, the result
// is held within its buffer, since a faulty driver may have written anything there.
uint edge_at(PAGE, global const uint* numbers, uint count, uint place) {
  const int x = min((int)(place & 32767), width);
  const int y = (int)min(place >> 15, (uint)height - 1);
  const uint before = edge_bits(THE_PAGE, x >> 5, y) & ~(0xffffffffu >> (x & 31));
  return min(numbers[y * (width / 32 + 1) + (x >> 5)] + popcount(before), count - 1);
}

// One work-item a row, and one for the page's lower border.
kernel void number_edges(LAUNCH, uint items, PAGE, global uint* counters, global uint* numbers) {
  const int row = item_number(first_group);
  const int words = width / 32 + 1;
  if ((uint)row < items) {
    uint count = 0;
    uint steps = 0;
    for (int column = 0; column < words; ++column) {
      count += popcount(edge_bits(THE_PAGE, column, row));
      steps += popcount(page_word(THE_PAGE, column, row) ^ page_word(THE_PAGE, column, row - 1));
    }
    atomic_add(&counters[HORIZONTAL_STEPS], steps);
    uint number = atomic_add(&counters[EDGES], count);
    for (int column = 0; column < words && row < height; ++column) {
      numbers[row * words + column] = number;
      number += popcount(edge_bits(THE_PAGE, column, row));
    }
  }
  reach_end(tally, turns);
}

// One work-item a word. Black pixels that touch at a corner belong together.
kernel void link_edges(LAUNCH, uint items, PAGE, global const uint* numbers, uint count,
                       global Edge* edges, global Link* links) {
  const uint item = item_number(first_group);
  const int y = item / (width / 32 + 1);
  const int column = item % (width / 32 + 1);
  uint bits = item < items ? edge_bits(THE_PAGE, column, y) : 0;
  for (uint number = bits != 0 ? numbers[item] : 0; bits != 0 && number < count; ++number) {
    const int x = 32 * column + clz(bits);
    bits &= ~(0x80000000u >> (x & 31));
    const int down = is_black(THE_PAGE, x, y) ? 1 : -1;
    const int black_side = down > 0 ? x : x - 1;
    // The outline goes around its own row's pixel, unless one of the next row's is in the way.
    const bool outwards = is_black(THE_PAGE, black_side - down, y + down);
    const int way = outwards ? -down : down;
    const int black = outwards ? y + down : y;
    const int white = outwards ? y : y + down;
    const int end = end_of_stretch(THE_PAGE, outwards ? black_side - down : black_side, way, black,
                                   white, width);
    const int next_x = way > 0 ? end : end + 1;
    const int next_y = is_black(THE_PAGE, end, white) ? white : black;
    const Edge edge = {y << 15 | x, next_x - x,
                       edge_at(THE_PAGE, numbers, count, next_y << 15 | next_x), 0};
    const Link link = {edge.place, 0, edge.next, 1 + abs(edge.stretch)};
    edges[number] = edge;
    links[number] = link;
  }
  reach_end(tally, turns);
}

// From here on, one work-item an edge. Each launch makes the links HOPS times as long. A link that
// meets its first edge again has been all around.
kernel void jump_links(LAUNCH, uint items, global const Link* links, global Link* longer) {
  const uint item = item_number(first_group);
  if (item < items) {
    Link link = links[item];
    for (int hop = 1; hop < HOPS; ++hop) {
      const Link next = links[min(link.end, items - 1)];
      if (next.first_place == link.first_place) {
        break;
      }
      if (next.first_place < link.first_place) {
        link.first_place = next.first_place;
        link.steps_to_first = link.steps_to_end + next.steps_to_first;
      }
      link.end = next.end;
      link.steps_to_end += next.steps_to_end;
    }
    longer[item] = link;
  }
  reach_end(tally, turns);
}

// A cycle's first edge opens its record, and gets that record's offset as its owner. In a cycle
// that is longer than the links, no edge is the first both for itself and for its successor.
kernel void open_outlines(LAUNCH, uint items, global const Edge* edges, global const Link* links,
                          global uint* counters, uint room, global int* records,
                          global uint* owners) {
  const uint item = item_number(first_group);
  if (item < items) {
    const Edge edge = edges[item];
    const Link rest = links[min(edge.next, items - 1)];
    const uint length = 1 + abs(edge.stretch) + rest.steps_to_first;
    uint owner = NONE;
    if (rest.first_place == edge.place && links[item].first_place == edge.place &&
        length >= SHORTEST && length <= LONGEST) {
      const uint words = STEPS + (length + 15) / 16;
      const uint offset = atomic_add(&counters[TRACING_WORDS], words);
      if (offset < room && words <= room - offset) {
        global int* record = records + offset;
        for (uint i = 0; i < words; ++i) {
          record[i] = 0;
        }
        record[LEFT] = record[START_X] = edge.place & 32767;
        record[TOP] = edge.place >> 15;
        record[LENGTH] = length;
        owner = offset;
      }
    }
    owners[item] = owner;
  }
  reach_end(tally, turns);
}

// Sets `count` steps to a chain code. The words' bytes are in order on any device.
void write_steps(global int* steps, uint first, uint count, uint code) {
  for (uint at = first; at < first + count; at = (at | 15) + 1) {
    const uint some = min(first + count - at, 16 - at % 16);
    const uint bits = code * 0x55555555u >> (32 - 2 * some) << (2 * (at % 16));
    atomic_or(&steps[at / 16],
              as_int(convert_uchar4((uint4)(bits) >> (uint4)(0, 8, 16, 24) & 255)));
  }
}

kernel void write_outlines(LAUNCH, uint items, PAGE, global const uint* numbers,
                           global const Edge* edges, global const Link* links,
                           global const uint* owners, uint room, global int* records) {
  const uint item = item_number(first_group);
  const Link link = links[min(item, items - 1)];
  const uint owner = owners[edge_at(THE_PAGE, numbers, items, link.first_place)];
  if (item < items && owner < room && STEPS < room - owner) {
    global int* record = records + owner;
    const uint length = clamp((uint)record[LENGTH], 1u, 16 * (room - owner - STEPS));
    const Edge edge = edges[item];
    const int x = edge.place & 32767;
    const int y = edge.place >> 15;
    const bool down = is_black(THE_PAGE, x, y);
    atomic_min(&record[LEFT], x);
    atomic_max(&record[RIGHT], x);
    atomic_max(&record[BOTTOM], y + 1);
    atomic_max(&record[LAST_EDGE], (int)edge.place);
    atomic_add(&record[AREA], down ? -x : x);

    // A hole begins at the end of its first edge.
    const uint hole = !is_black(THE_PAGE, link.first_place & 32767, link.first_place >> 15);
    const uint at = (2 * length - link.steps_to_first - hole) % length;
    const uint after = (at + 1) % length;
    write_steps(record + STEPS, at, 1, down ? 1 : 3);
    write_steps(record + STEPS, after, min((uint)max(edge.stretch, 0), length - after), 2);

    if (edge.place == link.first_place) {
      int beside = -1;
      const uint rows_first = edge_at(THE_PAGE, numbers, items, y << 15);
      // Edges take turns: black follows every second one of a row.
      for (uint other = item; beside < 0 && other > rows_first && item - other < (uint)width;) {
        const uint found = owners[edge_at(THE_PAGE, numbers, items, links[--other].first_place)];
        beside = found == NONE ? -1 : 2 * found + ((other - rows_first) % 2 == 0);
      }
      record[BESIDE] = beside;
    }
  }
  reach_end(tally, turns);
}
